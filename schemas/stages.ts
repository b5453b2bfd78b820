import { type Static, Type } from '@sinclair/typebox';

const Milliseconds = Type.Optional(Type.Number());

export const StageTimes = Type.Object(
  {
    read: Milliseconds,
    count: Milliseconds,
    lookUp: Milliseconds,
    load: Milliseconds,
    calculate: Milliseconds,
    write: Milliseconds,
    index: Milliseconds,
    publish: Milliseconds,
    mark: Milliseconds,
  },
  { description: 'Milliseconds spent in each stage, summed over all workers.' },
);
export type StageTimes = Static<typeof StageTimes>;
export type Stage = keyof StageTimes;
