import { inspect } from 'node:util';
import { check, describeViolation } from '../promises/check.js';
import type { History } from '../promises/history.js';
import { Scenario } from './scenario.js';
import { World } from './world.js';

export interface RunOptions {
  /** Hears of every effect and fault. */
  trace?: (line: string) => void;
  /** In place of the one that the seed would choose. */
  feature?: string;
}

export interface Run {
  /** Broken promises, and errors that no fault explains. */
  failures: string[];
  history: History;
  /** How often each kind of fault struck. */
  faults: Record<string, number>;
}

/** Runs one seed. The same seed, on the same code, always gives the same run. */
export async function simulate(seed: number, { trace, feature }: RunOptions = {}): Promise<Run> {
  const world: World = new World(seed, trace && ((line) => trace(`${world.scheduler.now % 1e6} ${line}`)));
  const scenario = new Scenario(world, feature);
  // Stage times are stored with a job's marks, so real ones would decide whether some writes happen.
  const realTime = performance.now;
  performance.now = () => world.scheduler.now;
  const { history } = scenario;
  const faults = world.faults.counts;
  try {
    await world.scheduler.run(scenario.play());
    return { failures: [...check(history).map(describeViolation), ...scenario.errors], history, faults };
  } catch (error) {
    return { failures: [`The run could not be checked: ${inspect(error)}`], history, faults };
  } finally {
    performance.now = realTime;
  }
}
