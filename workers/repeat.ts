import type { Engine } from '../src/engine.js';
import { isOutage } from '../src/errors.js';
import type { Subscription } from '../src/ports.js';

/** Runs a duty now, and again `interval` milliseconds after each run has ended, failed or not. */
export function repeat(
  engine: Engine,
  role: string,
  interval: number,
  duty: (stopping: AbortSignal) => Promise<void>,
): Subscription {
  const stopping = new AbortController();
  const loop = async (): Promise<void> => {
    while (!stopping.signal.aborted) {
      await duty(stopping.signal).catch((err: unknown) =>
        engine.log[isOutage(err) ? 'warn' : 'error']({ err, role }, 'A run failed, and will be repeated'),
      );
      await engine.clock.sleep(interval, stopping.signal);
    }
  };
  const stopped = loop();
  return {
    stop() {
      stopping.abort();
      return stopped;
    },
  };
}
