import { setTimeout as delay } from 'node:timers/promises';
import type { ServerProcess } from '../support/services/server-process.js';
import type { Fault } from './deployment.js';
import type { CuttingProxy } from './proxy.js';

export const KILL: string = 'SIGKILL';

export function restart(kind: string, weight: number, target: ServerProcess, signal?: 'SIGTERM'): Fault {
  return { kind, weight, target, strike: () => target.restart(signal) };
}

export function freeze(kind: string, weight: number, target: ServerProcess, longest: number): Fault {
  return {
    kind,
    weight,
    target,
    async strike(random) {
      target.pause();
      await delay(random.between(200, longest));
      target.resume();
    },
  };
}

export function cut(weight: number, target: CuttingProxy, longest: number): Fault {
  return {
    kind: 'cut',
    weight,
    target,
    strike: (random) => target.cut(random.spread(20, longest), random.spread(20, longest)),
  };
}
