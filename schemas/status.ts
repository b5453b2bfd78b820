import { type Static, Type } from '@sinclair/typebox';

export const EtaSeconds = Type.Union([Type.Number(), Type.Null()], {
  description: 'The time to catch up at the present rate: 0 with no lag, and null while nothing moves.',
});

export const ConsumerStatus = Type.Object({
  name: Type.String({ description: 'The consumer group.' }),
  topic: Type.String(),
  lag: Type.Integer({ description: 'Events that it has yet to acknowledge.' }),
  eventsPerSecond: Type.Number({ description: 'Over about the last 10 seconds, in all processes.' }),
  etaSeconds: EtaSeconds,
});
export type ConsumerStatus = Static<typeof ConsumerStatus>;

export const ConsumerRates = Type.Object(
  {
    reports: Type.Record(
      Type.String(),
      Type.Object({ at: Type.Integer(), eventsPerSecond: Type.Record(Type.String(), Type.Number()) }),
    ),
  },
  { description: 'The stored document in which each busy process or thread reports its rates.' },
);
export type ConsumerRates = Static<typeof ConsumerRates>;
