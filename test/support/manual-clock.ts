import type { Clock } from '../../src/clock.js';

/** Time that passes only when a test says so. */
export class ManualClock implements Clock {
  #now: number;
  #sleepers = new Set<{ until: number; wake: () => void }>();

  constructor(start = '2027-01-04T09:00:00Z') {
    this.#now = Date.parse(start);
  }

  now() {
    return this.#now;
  }

  sleep(milliseconds: number, signal?: AbortSignal) {
    return new Promise<void>((resolve) => {
      if (signal?.aborted || milliseconds <= 0) return resolve();
      const sleeper = {
        until: this.#now + milliseconds,
        wake: () => {
          this.#sleepers.delete(sleeper);
          signal?.removeEventListener('abort', sleeper.wake);
          resolve();
        },
      };
      this.#sleepers.add(sleeper);
      signal?.addEventListener('abort', sleeper.wake);
    });
  }

  advance(milliseconds: number) {
    this.#now += milliseconds;
    for (const sleeper of [...this.#sleepers]) if (sleeper.until <= this.#now) sleeper.wake();
  }

  moveTo(instant: string) {
    this.advance(Date.parse(instant) - this.#now);
  }
}
