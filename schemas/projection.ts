import { type Static, Type } from '@sinclair/typebox';
import { Price } from './price.js';
import { EtaSeconds } from './status.js';

export const PROJECTION_NAME: string = '^[a-z][a-z0-9-]{0,59}$';

const seq = Type.Integer({ description: 'Of two values of one price, the newer has the higher `seq`.' });

export const ChangedPrice = Type.Union([
  Type.Object({ ...Price.properties, seq, deleted: Type.Optional(Type.Literal(false)) }),
  Type.Object({
    channel: Type.String(),
    sku: Type.String(),
    version: Price.properties.version,
    seq,
    deleted: Type.Literal(true),
  }),
]);
export type ChangedPrice = Static<typeof ChangedPrice>;

export const ProjectionParams = Type.Object({ name: Type.String() });

export const ProjectionState = Type.Union(
  [
    Type.Literal('current'),
    Type.Literal('behind'),
    Type.Literal('resetting'),
    Type.Literal('failing'),
    Type.Literal('stopped'),
  ],
  { description: '`failing`: its circuit breaker is open. `stopped`: no process runs it.' },
);
export type ProjectionState = Static<typeof ProjectionState>;

export const ProjectionStatus = Type.Object({
  name: Type.String(),
  version: Type.String(),
  state: ProjectionState,
  processes: Type.Integer({ description: 'How many run it.' }),
  lag: Type.Integer({ description: 'Blocks that it knows to have been written since it last sent them.' }),
  notices: Type.Integer({ description: 'Notices of written blocks that it has yet to read.' }),
  pricesPerSecond: Type.Number({ description: 'Over about the last 10 seconds, in all processes.' }),
  etaSeconds: EtaSeconds,
  sent: Type.Integer({ description: 'Prices that it has handled since it was last reset.' }),
  setAside: Type.Integer({ description: 'Prices that its handler refuses.' }),
  error: Type.Union([Type.String(), Type.Null()], { description: 'What holds it up.' }),
});
export type ProjectionStatus = Static<typeof ProjectionStatus>;

export const ProjectionReply = Type.Object({ projection: ProjectionStatus });

export const SetAsidePrice = Type.Object({
  channel: Type.String(),
  sku: Type.String(),
  reason: Type.String({ description: "The handler's error." }),
  at: Type.String({ description: 'When it was last refused.' }),
});
export type SetAsidePrice = Static<typeof SetAsidePrice>;

/* Stored documents. */

export const ProjectionDirectory = Type.Object({ names: Type.Array(Type.String()) });
export type ProjectionDirectory = Static<typeof ProjectionDirectory>;

export const ProjectorReport = Type.Object({
  at: Type.Integer(),
  version: Type.String(),
  comparing: Type.Boolean({ description: 'It has yet to compare the checkpoints with every block.' }),
  failing: Type.Boolean(),
  error: Type.Union([Type.String(), Type.Null()]),
  pricesPerSecond: Type.Number(),
  blocksPerSecond: Type.Number(),
});
export type ProjectorReport = Static<typeof ProjectorReport>;

export const ProjectionRecord = Type.Object({
  version: Type.String({ description: 'That of the projector that started last. Others stand down.' }),
  generation: Type.Integer({ description: 'Rises when a reset is asked for and when it ends.' }),
  resetDue: Type.Boolean(),
  resetter: Type.Union([Type.String(), Type.Null()], { description: 'The projector that is at it.' }),
  projectors: Type.Record(Type.String(), ProjectorReport),
});
export type ProjectionRecord = Static<typeof ProjectionRecord>;

export const Checkpoint = Type.Object(
  {
    generation: Type.Integer({ description: 'What an earlier generation sent counts as unsent.' }),
    owner: Type.Union([Type.String(), Type.Null()], { description: 'The projector that sends what is due.' }),
    turn: Type.Integer({
      description: 'Rises after every attempt to send, so that two that overlap find out.',
    }),
    sent: Type.Array(Type.Integer(), { description: 'For each block, the `seq` up to which it was sent.' }),
    due: Type.Record(Type.String(), Type.Integer(), {
      description: 'By position in `sent`, the `seq` of each block that is known to be further on.',
    }),
    prices: Type.Integer({ description: 'How many were handled in this generation.' }),
    setAside: Type.Array(Type.Object({ ...SetAsidePrice.properties, position: Type.Integer() })),
  },
  { description: 'How far one projection is with one share of the vBuckets.' },
);
export type Checkpoint = Static<typeof Checkpoint>;
