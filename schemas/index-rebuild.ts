import { type Static, Type } from '@sinclair/typebox';

export const RebuildCheckpoint = Type.Object(
  { vBuckets: Type.Integer({ description: 'The blocks of every vBucket below this one are indexed.' }) },
  { description: 'How far the rebuild of one generation of the index has come.' },
);
export type RebuildCheckpoint = Static<typeof RebuildCheckpoint>;
