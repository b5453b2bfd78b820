import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { startServices } from '../support/services/index.js';
import { startSearch } from '../support/services/search.js';

/*
 * `npm run test:cluster [FILE...]`. It starts the servers, unless the REPRICE_* variables name some.
 */

const testsIn = (folder: string) =>
  readdirSync(folder)
    .filter((file) => file.endsWith('.test.ts'))
    .map((file) => `${folder}/${file}`);

/** These restart their servers or secure them, so they start their own. */
const ON_OWN_SERVERS = ['test/cluster/faults.test.ts', 'test/cluster/security.test.ts'];
const ON_OPENSEARCH_TOO = ['test/cluster/contract.test.ts', 'test/cluster/search-index.test.ts'];

const named = process.argv.slice(2);
const files = named.length > 0 ? named : [...testsIn('test/cluster'), ...testsIn('test/api')];

async function runTests(selected: string[], env: Record<string, string> = {}): Promise<void> {
  if (selected.length === 0) return;
  const tap = spawn('npx', ['tap', '--timeout=1200', ...selected], {
    stdio: 'inherit',
    env: { ...process.env, ...env, TEST_BACKEND: 'test/cluster/installation.ts' },
  });
  const [code] = await once(tap, 'exit');
  if (code !== 0) process.exitCode = 1;
}

// Exiting kills the servers, which are in process groups of their own.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const shared = files.filter((file) => !ON_OWN_SERVERS.includes(file));
if (process.env.REPRICE_KAFKA_BROKERS) {
  await runTests(shared);
} else {
  if (shared.length > 0) await runOnSharedServers(shared);
  await runTests(files.filter((file) => ON_OWN_SERVERS.includes(file)));
}

async function runOnSharedServers(selected: string[]): Promise<void> {
  const services = await startServices();
  try {
    await runTests(selected, services.env);
    const again = selected.filter((file) => ON_OPENSEARCH_TOO.includes(file));
    if (again.length === 0) return;
    await services.search.stop();
    const openSearch = await startSearch(services.folder, { engine: 'opensearch' });
    await runTests(again, { ...services.env, ...openSearch.env }).finally(() => openSearch.server.stop());
  } finally {
    await services.stop();
  }
}
