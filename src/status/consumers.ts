import type { ConsumerRates, ConsumerStatus } from '../../schemas/status.js';
import { SECOND } from '../clock.js';
import { sum } from '../collections.js';
import type { Engine } from '../engine.js';
import { newId } from '../ids.js';
import type { Bus, Topic } from '../ports.js';
import { readDocument, updateDocument } from '../storage/documents.js';
import { Rate, secondsToCatchUp, tenths } from './rate.js';

const KEY = 'consumer-rates';
/** A process that died, or has nothing to do, stops reporting. */
const REPORT_LIFE = 5 * SECOND;

/** Listed here, so that one that no process runs still shows its lag. */
const CONSUMERS: readonly { name: string; topic: Topic }[] = [
  { name: 'price-setting-listener', topic: 'revisions' },
  { name: 'task-worker', topic: 'tasks' },
  { name: 'change-consumer', topic: 'submissions' },
  { name: 'price-change-consumer', topic: 'price-changes' },
];

function freshReports(rates: ConsumerRates | undefined, now: number): ConsumerRates['reports'] {
  return Object.fromEntries(
    Object.entries(rates?.reports ?? {}).filter(([, { at }]) => now - at < REPORT_LIFE),
  );
}

export async function listConsumers({ store, bus, clock }: Engine): Promise<ConsumerStatus[]> {
  const reports = Object.values(freshReports(await readDocument<ConsumerRates>(store, KEY), clock.now()));
  return Promise.all(
    CONSUMERS.map(async ({ name, topic }) => {
      const lag = await bus.lag(topic, name);
      const eventsPerSecond = tenths(sum(reports.map((report) => report.eventsPerSecond[name] ?? 0)));
      return { name, topic, lag, eventsPerSecond, etaSeconds: secondsToCatchUp(lag, eventsPerSecond) };
    }),
  );
}

/** Counts the events that this thread's consumers handle, and tells the API through the store. */
export class ConsumerMeter {
  /** The engine's bus, with its consumers counted. */
  readonly bus: Bus;
  readonly #engine: Engine;
  readonly #id: string;
  readonly #rates: Map<string, Rate> = new Map();

  constructor(engine: Engine) {
    const { bus, clock, random } = engine;
    this.#engine = engine;
    this.#id = newId(random);
    this.bus = {
      publish: (topic, messages) => bus.publish(topic, messages),
      lag: (topic, group) => bus.lag(topic, group),
      subscribe: (consumer) => {
        const rate = this.#rates.get(consumer.group) ?? new Rate(clock);
        this.#rates.set(consumer.group, rate);
        return bus.subscribe({
          ...consumer,
          async handle(batch) {
            await consumer.handle(batch);
            rate.add(batch.length);
          },
        });
      },
    };
  }

  /** Writes nothing while idle. */
  async report(): Promise<void> {
    const eventsPerSecond = Object.fromEntries(
      [...this.#rates].map(([name, rate]) => [name, rate.perSecond()]),
    );
    if (sum(Object.values(eventsPerSecond)) === 0) return;
    const at = this.#engine.clock.now();
    await updateDocument<ConsumerRates>(this.#engine.store, KEY, (rates) => ({
      reports: { ...freshReports(rates, at), [this.#id]: { at, eventsPerSecond } },
    }));
  }
}
