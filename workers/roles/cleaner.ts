import { cleanHistory } from '../../src/cleaning/clean-history.js';
import { cleanJobs } from '../../src/cleaning/clean-jobs.js';
import { MINUTE } from '../../src/clock.js';
import type { Engine } from '../../src/engine.js';
import type { Subscription } from '../../src/ports.js';
import { repeat } from '../repeat.js';

/** Removes old jobs and expired history. The two run apart, so that a fault in one does not stop the other. */
export async function start(engine: Engine): Promise<Subscription> {
  const duties = [cleanJobs, cleanHistory].map((clean) =>
    repeat(engine, 'cleaner', 10 * MINUTE, (stopping) => clean(engine, stopping)),
  );
  return {
    async stop() {
      await Promise.all(duties.map((duty) => duty.stop()));
    },
  };
}
