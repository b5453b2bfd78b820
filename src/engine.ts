import type { Logger } from 'pino';
import { Catalog } from './catalog/catalog.js';
import { PRIOR_PRICE_DAYS } from './catalog/prior-price.js';
import { type Clock, SECOND, systemClock } from './clock.js';
import { RepriceError } from './errors.js';
import { Plans } from './jobs/plans.js';
import type { Backend, Bus, PriceIndex, Store } from './ports.js';
import { Rulebooks } from './rulebook/rulebooks.js';

export interface EngineOptions {
  /** About how many prices a task has. */
  pageSize: number;
  /** About how many of a job's prices may be on the bus at once. Later jobs wait behind no more than this. */
  window: number;
  /** Tries of a task before it counts as failed. */
  attempts: number;
  /** Milliseconds before a task's second try. Each further try waits twice as long. */
  retryDelay: number;
  /** Milliseconds without progress after which a job's events count as lost. */
  stallTime: number;
  historyDays: number;
}

export const DEFAULT_OPTIONS: EngineOptions = {
  pageSize: 100_000,
  window: 2_000_000,
  attempts: 4,
  retryDelay: SECOND,
  stallTime: 10 * SECOND,
  historyDays: 90,
};

/** What every operation needs. It holds caches, and no state that a crash could lose. */
export interface Engine {
  store: Store;
  index: PriceIndex;
  bus: Bus;
  clock: Clock;
  /** Uniform in [0, 1). All ids come from it, so that a seed replays a simulation. */
  random: () => number;
  log: Logger;
  options: EngineOptions;
  catalog: Catalog;
  rulebooks: Rulebooks;
  plans: Plans;
}

export interface EngineParts {
  backend: Omit<Backend, 'close'>;
  log: Logger;
  clock?: Clock;
  random?: () => number;
  options?: Partial<EngineOptions>;
}

export function createEngine({
  backend,
  log,
  clock = systemClock,
  random = Math.random,
  ...parts
}: EngineParts): Engine {
  const given = Object.entries(parts.options ?? {}).filter(([, value]) => value !== undefined);
  const options: EngineOptions = { ...DEFAULT_OPTIONS, ...Object.fromEntries(given) };
  if (options.historyDays < PRIOR_PRICE_DAYS) {
    throw new RepriceError(
      'cannot_start',
      `--history-days must be at least ${PRIOR_PRICE_DAYS}: priorPrice needs them`,
    );
  }
  const { store, index, bus } = backend;
  const catalog = new Catalog(store);
  const rulebooks = new Rulebooks(store, catalog.terms);
  return { store, index, bus, clock, random, log, options, catalog, rulebooks, plans: new Plans(store) };
}
