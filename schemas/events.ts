import { type Static, Type } from '@sinclair/typebox';

/* Events only wake things up: nothing is calculated from one. Readers pass over fields that they do not know. */

const version = Type.Literal(1);
const VBucket = Type.Integer({ minimum: 0, maximum: 1023 });

export const RevisionEvent = Type.Object({ version, revision: Type.Integer({ minimum: 1 }) });
export type RevisionEvent = Static<typeof RevisionEvent>;

export const TaskEvent = Type.Object({
  version,
  taskId: Type.String({ description: '`<job>-<vBucket>-<page>`' }),
  jobId: Type.String(),
  vBucket: VBucket,
  page: Type.Integer({ minimum: 1 }),
});
export type TaskEvent = Static<typeof TaskEvent>;

export const SubmissionEvent = Type.Object(
  {
    version,
    id: Type.String({ pattern: '^[\\w/-]{1,80}$', description: 'Its outcome is stored under this id.' }),
    share: Type.Integer({ minimum: 0, maximum: 63 }),
    channels: Type.Array(Type.String(), { description: 'Records name their channel by its position here.' }),
    parts: Type.Array(Type.String({ pattern: '^part/[\\w/-]{1,100}$' }), {
      description: 'Keys of stored runs of records, which come before `records`.',
    }),
    records: Type.String({ description: 'A binary document of records, in base64.' }),
    guarded: Type.Boolean(),
    dryRun: Type.Boolean(),
    keepParts: Type.Boolean({ description: 'A later submission uses the same parts.' }),
    outcomeSeconds: Type.Integer({ minimum: 1, description: 'How long its outcome is kept.' }),
    replace: Type.Optional(Type.String({ description: 'The channel of a full sync.' })),
  },
  { description: "One request's validated price changes for one share of the vBuckets." },
);
export type SubmissionEvent = Static<typeof SubmissionEvent>;

export const NoticeEvent = Type.Object({
  version,
  blocks: Type.Array(Type.Object({ channel: Type.String(), vBucket: VBucket, seq: Type.Integer() })),
});
export type NoticeEvent = Static<typeof NoticeEvent>;

export const DeadLetter = Type.Object({
  version,
  topic: Type.String(),
  log: Type.String(),
  offset: Type.Integer(),
  reason: Type.String(),
  value: Type.String({ description: 'The message, cut to 100,000 characters.' }),
});
export type DeadLetter = Static<typeof DeadLetter>;
