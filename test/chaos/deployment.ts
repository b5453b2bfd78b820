import type { Backend } from '../../src/ports.js';
import type { Random } from '../promises/random.js';
import type { CuttingProxy } from './proxy.js';

export interface Fault {
  kind: string;
  weight: number;
  /** No two faults strike one target at once. */
  target: { name: string };
  /** Resolves once the target is back. */
  strike(random: Random): Promise<void>;
}

/** Reprice as real processes, on one back end. */
export interface Deployment {
  /** Where the API can be reached now. 0 stands for a process that is down. */
  ports(): number[];
  proxies: CuttingProxy[];
  faults: Fault[];
  /** How many faults may be under way at once. */
  lanes: number;
  publish?(key: string, value: string): Promise<void>;
  /** Opens the back end to the observer, while no fault is under way. */
  observe<Result>(look: (backend: Backend) => Promise<Result>): Promise<Result>;
}

export interface Site {
  folder: string;
  /** For every process that does background work. */
  workerFlags: string[];
  /** Registers something to stop. The last is stopped first. */
  onEnd(stop: () => Promise<unknown>): void;
}
