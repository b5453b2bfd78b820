import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Checkpointer } from '../src/backends/embedded/checkpointer.js';
import { Signals } from '../src/backends/embedded/signals.js';
import { systemClock } from '../src/clock.js';
import type { ThreadData } from './thread-pool.js';

/* The entry point of the embedded back end's checkpointing thread. It loads no engine, so it starts at once. */

const LOOK_MILLISECONDS = 50;

const { directory, sharedMemory } = workerData as ThreadData;
const parent = parentPort as MessagePort;
const checkpointer = new Checkpointer(directory, new Signals(sharedMemory));
const stopping = new AbortController();
parent.once('message', () => stopping.abort());
parent.postMessage('checkpointer');

while (!stopping.signal.aborted) {
  await checkpointer.look();
  await systemClock.sleep(LOOK_MILLISECONDS, stopping.signal);
}
checkpointer.close();
