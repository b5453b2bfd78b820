import { SECOND } from '../../src/clock.js';
import type { Engine } from '../../src/engine.js';
import { Sweep } from '../../src/jobs/sweep.js';
import type { Subscription } from '../../src/ports.js';
import { repeat } from '../repeat.js';

/** Emits again whatever has no outcome, and releases the tasks whose retry is due. */
export async function start(engine: Engine): Promise<Subscription> {
  const sweep = new Sweep(engine);
  return repeat(engine, 'sweeper', SECOND, () => sweep.run());
}
