import { type Static, Type } from '@sinclair/typebox';
import { RowError } from './changes.js';

/** How far `reprice replay` has come in a log. Positions are in bytes, after any gzip is undone. */
export const ReplayCheckpoint = Type.Object({
  format: Type.Literal(1),
  attempt: Type.String({
    description: 'Part of every idempotency key, so that a restart applies the log anew.',
  }),
  applied: Type.Integer({ description: 'Everything before this position is applied.' }),
  digest: Type.String({ description: 'The SHA-256 of those bytes.' }),
  rows: Type.Integer({ description: 'The rows in those bytes.' }),
  sent: Type.Integer({ description: 'Up to this position, a request may have reached the server.' }),
  accepted: Type.Integer(),
  rejected: Type.Integer(),
  errors: Type.Array(RowError),
});
export type ReplayCheckpoint = Static<typeof ReplayCheckpoint>;
