import { type Static, Type } from '@sinclair/typebox';
import { Price } from './price.js';

export const HistoryEntry = Type.Object(
  {
    from: Type.Union([Type.String(), Type.Null()], {
      description: 'Null for a price that came into force before the kept history begins.',
    }),
    until: Type.Union([Type.String(), Type.Null()], { description: 'Null for the present price.' }),
    revision: Type.Union([Type.Integer(), Type.Null()], {
      description: 'The revision that it was calculated under. Null where `from` is.',
    }),
    status: Type.Union([...Price.properties.status.anyOf, Type.Literal('removed')]),
    price: Price.properties.price,
    currency: Type.Union([Type.String(), Type.Null()]),
  },
  { description: 'One price in force.' },
);
export type HistoryEntry = Static<typeof HistoryEntry>;

export const JobCleaning = Type.Object(
  {
    through: Type.Integer({ description: 'The last revision that the cleaner has passed.' }),
    held: Type.Array(Type.Integer(), { description: 'Revisions up to it whose jobs had not completed.' }),
  },
  { description: "The cleaner's place among the jobs." },
);
export type JobCleaning = Static<typeof JobCleaning>;

export const HistoryCleaning = Type.Object(
  {
    dueAt: Type.Integer({ description: 'When the present or next pass over all blocks is due.' }),
    claimed: Type.Union([Type.Object({ channel: Type.String(), vBuckets: Type.Integer() }), Type.Null()], {
      description: 'How far cleaners have taken the pass. Null between passes.',
    }),
  },
  { description: "The cleaner's place among the blocks." },
);
export type HistoryCleaning = Static<typeof HistoryCleaning>;
