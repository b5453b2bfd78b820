import { SECOND } from '../src/clock.js';
import type { Engine } from '../src/engine.js';
import { RepriceError } from '../src/errors.js';
import { moduleNames } from '../src/module-names.js';
import type { Subscription } from '../src/ports.js';
import { ConsumerMeter } from '../src/status/consumers.js';
import { repeat } from './repeat.js';
import { together } from './together.js';

/** What every module of roles/ exports. */
export interface Role {
  start(engine: Engine): Promise<Subscription>;
}

/** A role is named after its module. */
export const ROLES: readonly string[] = moduleNames(new URL('roles/', import.meta.url));

export async function startWorkers(engine: Engine, roles: readonly string[] = ROLES): Promise<Subscription> {
  const unknown = roles.find((role) => !ROLES.includes(role));
  if (unknown !== undefined) {
    throw new RepriceError(
      'cannot_start',
      `There is no role "${unknown}". The roles are ${ROLES.join(', ')}.`,
    );
  }
  const modules: Role[] = await Promise.all(roles.map((role) => import(`./roles/${role}.js`)));
  const meter = new ConsumerMeter(engine);
  const running = await Promise.all(modules.map((role) => role.start({ ...engine, bus: meter.bus })));
  return together([...running, repeat(engine, 'meter', SECOND, () => meter.report())]);
}
