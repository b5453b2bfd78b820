import { type Clock, SECOND } from '../clock.js';

const LONGEST_PAUSE = 30 * SECOND;

/** A circuit breaker on the injected clock. While it is open, tries come at growing intervals. */
export class Breaker {
  /** What opened it. Null while it is closed. */
  reason: string | null = null;
  readonly #clock: Clock;
  #failures: number = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get isOpen(): boolean {
    return this.reason !== null;
  }

  open(reason: string): void {
    this.reason = reason;
    this.#failures++;
  }

  close(): void {
    this.reason = null;
    this.#failures = 0;
  }

  untilNextTry(stopping: AbortSignal): Promise<void> {
    return this.#clock.sleep(Math.min(SECOND * 2 ** (this.#failures - 1), LONGEST_PAUSE), stopping);
  }
}
