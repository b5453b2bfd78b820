import { parseArgs } from 'node:util';
import { envLines, startServices } from './index.js';

const { values } = parseArgs({ options: { opensearch: { type: 'boolean' } } });

// The servers are in process groups of their own, so a signal has to be passed on, also during the start.
const signalled = new Promise((resolve) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
});

console.error('Starting the servers. The first run downloads them.');
const services = await startServices({
  search: { engine: values.opensearch ? 'opensearch' : 'elasticsearch' },
});
process.stdout.write(envLines(services.env));
await signalled;
await services.stop();
