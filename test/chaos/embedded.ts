import { join } from 'node:path';
import { openEmbedded } from '../../src/backends/embedded/index.js';
import { testLog } from '../support/backend.js';
import type { Deployment, Site } from './deployment.js';
import { cut, freeze, KILL, restart } from './faults.js';
import { CuttingProxy } from './proxy.js';
import { RepriceProcess } from './reprice-process.js';

/** `reprice serve`, reached both directly and through a proxy. */
export async function deployEmbedded({ folder, workerFlags, onEnd }: Site): Promise<Deployment> {
  const directory = join(folder, 'data');
  const args = ['serve', '--data', directory, '--port', '0', '--threads', '2', ...workerFlags];
  const server = new RepriceProcess('serve', args, {}, folder);
  onEnd(() => server.stop());
  await server.start();
  const proxy = await CuttingProxy.start('the API');
  onEnd(() => proxy.stop());
  proxy.target = () => server.port;
  return {
    ports: () => [server.port, server.port && proxy.port],
    proxies: [proxy],
    faults: [
      restart(KILL, 10, server),
      restart('SIGTERM', 0.5, server, 'SIGTERM'),
      freeze('SIGSTOP', 1, server, 2000),
      cut(1, proxy, 500),
    ],
    lanes: 1,
    // Closed again at once: with a second connection open, SQLite would not recover as after a real crash.
    async observe(look) {
      const backend = openEmbedded({ directory, log: testLog });
      try {
        return await look(backend);
      } finally {
        await backend.close();
      }
    },
  };
}
