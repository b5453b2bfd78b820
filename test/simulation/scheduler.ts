import { setImmediate as promisesSettled } from 'node:timers/promises';

interface Event {
  at: number;
  run(): void;
}

/** Simulated time. One event runs at a time, and all that it sets off runs before the next. */
export class Scheduler {
  now: number = Date.parse('2027-01-04T09:00:00Z');
  /** The next is last. */
  readonly #events: Event[] = [];

  after(milliseconds: number, run: () => void): void {
    const events = this.#events;
    const at = this.now + milliseconds;
    let position = events.length;
    while (position > 0 && events[position - 1].at <= at) position--;
    events.splice(position, 0, { at, run });
  }

  sleep(milliseconds: number): Promise<void> {
    return new Promise((resolve) => this.after(milliseconds, resolve));
  }

  /** Runs events until the promise settles. */
  async run<Result>(promise: Promise<Result>): Promise<Result> {
    let ended = false;
    const end = (): void => {
      ended = true;
    };
    promise.then(end, end);
    for (await promisesSettled(); !ended; await promisesSettled()) {
      const event = this.#events.pop();
      if (!event) continue;
      this.now = event.at;
      event.run();
    }
    return promise;
  }
}
