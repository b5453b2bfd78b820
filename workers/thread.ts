import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { openEmbedded } from '../src/backends/embedded/index.js';
import { createEngine } from '../src/engine.js';
import { createLog } from '../src/log.js';
import { startWorkers } from './start.js';
import type { Duty, Thread, ThreadData } from './thread-pool.js';

/* The entry point of a worker thread of the embedded back end. */

const { directory, sharedMemory, member, duty, options, logLevel } = workerData as ThreadData<
  Exclude<Duty, 'checkpoints'>
>;
const parent = parentPort as MessagePort;
const log = createLog(logLevel).child({ thread: member.index });
const backend = openEmbedded({ directory, log, sharedMemory, member });
const engine = createEngine({ backend, log, options });

async function start(): Promise<Thread> {
  if ('roles' in duty) return { name: duty.roles.join(), ...(await startWorkers(engine, duty.roles)) };
  const { openProjection } = await import('./projector.js');
  const { startProjection } = await import('../src/projections/projector.js');
  const projection = await openProjection(engine, duty.projection, duty.taken);
  // No other thread runs it, so whatever bears this id is a dead predecessor's.
  return { name: projection.name, ...(await startProjection(engine, projection, 'embedded')) };
}

const running = await start();
parent.once('message', async () => {
  await running.stop();
  await backend.close();
  process.exit(0);
});
parent.postMessage(running.name);
