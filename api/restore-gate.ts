import { SECOND } from '../src/clock.js';
import type { Engine } from '../src/engine.js';
import { RepriceError } from '../src/errors.js';
import { unfinishedRestore } from '../src/maintenance/restore.js';
import { recently } from '../src/recently.js';
import type { App } from './app.js';

const RESTORE_ROUTE = '/v1/restore';

/** Half a backup is not a catalogue: until a restore has ended, the API neither shows nor changes it. */
export function closeDuringRestore(app: App, engine: Engine): void {
  const unfinished = recently(engine.clock, SECOND, () => unfinishedRestore(engine));
  let restoring = 0;
  app.addHook('preHandler', async ({ routeOptions: { url = '' } }, reply) => {
    if (url === RESTORE_ROUTE) {
      restoring++;
      reply.raw.once('close', () => {
        restoring--;
        unfinished(true);
      });
      return;
    }
    const header =
      url.startsWith('/v1/') && (restoring > 0 || (await unfinished())) && (await unfinished(true));
    if (header) {
      throw new RepriceError(
        'unavailable',
        `The backup of ${header.createdAt} is not restored whole yet. If its restore was cut off, run it again with the same file.`,
      );
    }
  });
}
