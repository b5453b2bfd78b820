import { type Static, Type } from '@sinclair/typebox';
import { StageTimes } from './stages.js';

export const RowError = Type.Object({ row: Type.Integer(), reason: Type.String() });
export type RowError = Static<typeof RowError>;

export const NamedRowError = Type.Composite([
  RowError,
  Type.Object({ channel: Type.Optional(Type.String()), sku: Type.Optional(Type.String()) }),
]);
export type NamedRowError = Static<typeof NamedRowError>;

export const Tally = Type.Object(
  {
    rejected: Type.Integer(),
    errors: Type.Array(NamedRowError, { description: 'The first of the rejected rows.' }),
    repeated: Type.Integer(),
    ignored: Type.Integer(),
    removed: Type.Integer(),
    kept: Type.Integer({ description: 'Stored prices that a full sync named.' }),
  },
  { description: 'What became of some price changes.' },
);
export type Tally = Static<typeof Tally>;

export const Receipt = Type.Object(
  { log: Type.String(), offset: Type.Integer(), tally: Tally },
  {
    description:
      "Kept in a block with the changes that it tells of, for a redelivery that skips the block's write.",
  },
);
export type Receipt = Static<typeof Receipt>;

export const SubmissionOutcome = Type.Object({
  tally: Tally,
  stages: StageTimes,
  failure: Type.Optional(Type.String({ description: 'Why none of the submission was applied.' })),
});
export type SubmissionOutcome = Static<typeof SubmissionOutcome>;

export const ImportResult = Type.Object({
  accepted: Type.Integer(),
  rejected: Type.Integer(),
  errors: Type.Array(RowError, { description: 'The first 10,000 rejected rows.' }),
  repeatedKeys: Type.Integer({ description: 'Rows that named the same price as an earlier row.' }),
  ignored: Type.Integer({ description: 'Accepted rows whose `version` was not above the stored one.' }),
  removed: Type.Integer({ description: 'Prices that a full sync removed.' }),
  ignoredColumns: Type.Array(Type.String()),
  skippedRows: Type.Integer({ description: "Rows of a shop's export that are not prices." }),
  dryRun: Type.Boolean(),
  stages: StageTimes,
});
export type ImportResult = Static<typeof ImportResult>;

export const RejectedChange = Type.Object({
  id: Type.Integer(),
  at: Type.String(),
  source: Type.String({ description: 'A request, or a log and offset of the price-change topic.' }),
  ...NamedRowError.properties,
  change: Type.Optional(Type.String({ description: 'As it came over the topic, cut to 4,000 characters.' })),
});
export type RejectedChange = Static<typeof RejectedChange>;

export const RejectedPage = Type.Object({ items: Type.Array(RejectedChange) });
export type RejectedPage = Static<typeof RejectedPage>;

export const RejectedDirectory = Type.Object({
  page: Type.Integer({ description: 'No page before this one has room.' }),
});
export type RejectedDirectory = Static<typeof RejectedDirectory>;
