import { Random } from '../promises/random.js';
import { Faults } from './faults.js';
import { Broker } from './ports/bus.js';
import { IndexServer } from './ports/price-index.js';
import { StoreServer } from './ports/store.js';
import { Scheduler } from './scheduler.js';

export type Service = 'store' | 'index' | 'bus' | 'target';

const LONGEST_TROUBLE = 3000;

/** All that outlives a process: time, the servers, and what goes wrong with them. */
export class World {
  readonly scheduler = new Scheduler();
  readonly random: Random;
  readonly faults: Faults;
  readonly store: StoreServer;
  readonly index: IndexServer;
  readonly broker: Broker;
  readonly downUntil: Record<Service, number> = { store: 0, index: 0, bus: 0, target: 0 };
  /** When the last stall, outage, restart or late write so far is over. */
  troubledUntil = 0;
  /** Moves the clocks of all processes on, with no time passing. */
  clockOffset = 0;
  longestStall = LONGEST_TROUBLE;

  constructor(
    readonly seed: number,
    /** Hears of every effect and fault. */
    readonly trace?: (line: string) => void,
  ) {
    this.random = new Random(seed, 'world');
    this.faults = new Faults(new Random(seed, 'faults'));
    this.store = new StoreServer(this);
    this.index = new IndexServer(this);
    this.broker = new Broker(this);
  }

  /** How long some trouble lasts: from a blink to well past every time-out. */
  troubleTime(longest = LONGEST_TROUBLE, shortest = 50): number {
    const time = this.random.spread(shortest, longest);
    this.troubledUntil = Math.max(this.troubledUntil, this.scheduler.now + time);
    return time;
  }
}
