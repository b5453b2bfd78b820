import { type Static, Type } from '@sinclair/typebox';

export const VerificationRequest = Type.Object(
  {
    channel: Type.Optional(Type.String({ description: 'By default, every channel.' })),
    repair: Type.Optional(Type.Boolean({ description: 'Mends wrong prices and wrong index entries.' })),
    dropDamaged: Type.Optional(
      Type.Boolean({ description: 'Empties damaged blocks, so that their prices can be imported again.' }),
    ),
  },
  { additionalProperties: false },
);
export type VerificationRequest = Static<typeof VerificationRequest>;

export const Verification = Type.Object({
  prices: Type.Integer({ description: 'Prices that were recomputed.' }),
  wrongPrices: Type.Integer(),
  pendingPrices: Type.Integer({
    description: 'Prices that differ, and that an unfinished job may yet reach.',
  }),
  wrongEntries: Type.Integer({ description: 'Entries that the index lacks or has otherwise.' }),
  damagedBlocks: Type.Integer(),
  findings: Type.Array(Type.String(), { description: 'The first 100.' }),
  repairJob: Type.Union([Type.String(), Type.Null()], {
    description: 'The id of the job that mends the prices.',
  }),
});
export type Verification = Static<typeof Verification>;

export const BackupHeader = Type.Object({
  id: Type.String(),
  createdAt: Type.String(),
});
export type BackupHeader = Static<typeof BackupHeader>;

export const RestoreResult = Type.Object({
  createdAt: Type.String({ description: 'When the backup was begun.' }),
  prices: Type.Integer(),
  channels: Type.Integer(),
  revision: Type.Integer(),
});
export type RestoreResult = Static<typeof RestoreResult>;
