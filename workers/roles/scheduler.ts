import { fireBoundaries } from '../../src/campaigns/boundaries.js';
import type { Engine } from '../../src/engine.js';
import type { Subscription } from '../../src/ports.js';
import { repeat } from '../repeat.js';

/** Milliseconds between looks for campaigns that other processes have saved. */
const LOOK_EVERY = 250;

/** Starts and ends campaigns. It wakes at the very time of a boundary that it knows of. */
export async function start(engine: Engine): Promise<Subscription> {
  const { clock } = engine;
  return repeat(engine, 'scheduler', 0, async (stopping) => {
    let wakeAt = clock.now() + LOOK_EVERY;
    try {
      wakeAt = Math.min(wakeAt, await fireBoundaries(engine));
    } finally {
      // The system's clock may have been set back meanwhile.
      await clock.sleep(Math.max(0, Math.min(wakeAt - clock.now(), LOOK_EVERY)), stopping);
    }
  });
}
