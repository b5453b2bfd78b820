import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Logger } from 'pino';
import type { Member } from '../src/backends/embedded/bus.js';
import type { Signals } from '../src/backends/embedded/signals.js';
import { SECOND, systemClock } from '../src/clock.js';
import type { EngineOptions } from '../src/engine.js';
import type { Subscription } from '../src/ports.js';

export interface ThreadData {
  directory: string;
  sharedMemory: SharedArrayBuffer;
  member: Member;
  roles: readonly string[];
  options: EngineOptions;
  logLevel: string;
}

/** Whatever a thread has not finished by then is redelivered at the next start. */
const DRAIN_TIME = 10 * SECOND;

/** Runs roles in a thread, and replaces the thread if it dies. Rejects if it cannot start the first time. */
export async function startThread(data: ThreadData, signals: Signals, log: Logger): Promise<Subscription> {
  const stopping = new AbortController();
  const spawn = (): { worker: Worker; exited: Promise<void> } => {
    const worker = new Worker(new URL(import.meta.resolve('./thread.js')), { workerData: data });
    const { threadId } = worker;
    const exited = new Promise((resolve) => worker.once('exit', resolve)).then(() =>
      signals.unlock(threadId),
    );
    return { worker, exited };
  };
  let thread = spawn();
  await once(thread.worker, 'message');

  const supervise = async (): Promise<void> => {
    for (;;) {
      thread.worker.on('error', (err) =>
        log.error({ err, roles: data.roles }, 'A worker thread died, and will be replaced'),
      );
      await thread.exited;
      await systemClock.sleep(SECOND, stopping.signal);
      if (stopping.signal.aborted) return;
      thread = spawn();
    }
  };
  const supervised = supervise();
  return {
    async stop() {
      stopping.abort();
      thread.worker.postMessage('stop');
      const timer = setTimeout(() => thread.worker.terminate(), DRAIN_TIME);
      await supervised;
      clearTimeout(timer);
    },
  };
}
