import { type Clock, SECOND } from '../clock.js';

const WINDOW = 10 * SECOND;

/** How fast something has happened lately. */
export class Rate {
  readonly #clock: Clock;
  /** One for each second in which it happened, oldest first. */
  #samples: { at: number; count: number }[] = [];

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  add(count: number): void {
    const now = this.#clock.now();
    const last = this.#samples.at(-1);
    if (last && now - last.at < SECOND) last.count += count;
    else this.#samples = [...this.#recent(now), { at: now, count }];
  }

  /** Counted from the first recent sample, so that the idle time before a burst does not dilute it. */
  perSecond(): number {
    const now = this.#clock.now();
    const samples = this.#recent(now);
    if (samples.length === 0) return 0;
    const count = samples.reduce((total, sample) => total + sample.count, 0);
    return tenths((count * SECOND) / Math.max(SECOND, now - samples[0].at));
  }

  #recent(now: number): { at: number; count: number }[] {
    return this.#samples.filter(({ at }) => now - at <= WINDOW);
  }
}

export function tenths(value: number): number {
  return Math.round(value * 10) / 10;
}

export function secondsToCatchUp(lag: number, perSecond: number): number | null {
  if (lag === 0) return 0;
  return perSecond > 0 ? Math.ceil((10 * lag) / perSecond) / 10 : null;
}
