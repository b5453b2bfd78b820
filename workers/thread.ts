import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { openEmbedded } from '../src/backends/embedded/index.js';
import { createEngine } from '../src/engine.js';
import { createLog } from '../src/log.js';
import { startWorkers } from './start.js';
import type { ThreadData } from './thread-pool.js';

/* The entry point of a worker thread of the embedded back end. */

const { directory, sharedMemory, member, roles, options, logLevel } = workerData as ThreadData;
const parent = parentPort as MessagePort;
const log = createLog(logLevel).child({ thread: member.index });
const backend = openEmbedded({ directory, log, sharedMemory, member });
const workers = await startWorkers(createEngine({ backend, log, options }), roles);
parent.once('message', async () => {
  await workers.stop();
  await backend.close();
  process.exit(0);
});
parent.postMessage('ready');
