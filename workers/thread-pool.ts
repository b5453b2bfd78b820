import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Logger } from 'pino';
import type { Member } from '../src/backends/embedded/bus.js';
import type { Signals } from '../src/backends/embedded/signals.js';
import { SECOND, systemClock } from '../src/clock.js';
import type { EngineOptions } from '../src/engine.js';
import { RepriceError } from '../src/errors.js';
import type { Subscription } from '../src/ports.js';
import type { ProjectionSource } from '../src/projections/sources.js';

/** A thread takes roles, checkpoints the database, or runs one projection, whose name must not be `taken`. */
export type Duty =
  { roles: readonly string[] } | 'checkpoints' | { projection: ProjectionSource; taken: readonly string[] };

export interface Thread extends Subscription {
  /** That of its projection, or else its roles. */
  name: string;
}

export interface ThreadData<Given extends Duty = Duty> {
  directory: string;
  sharedMemory: SharedArrayBuffer;
  member: Member;
  duty: Given;
  options: EngineOptions;
  logLevel: string;
}

/** Whatever a thread has not finished by then is redelivered at the next start. */
const DRAIN_TIME = 10 * SECOND;

/** Blocks' buffers are freed only when the small objects that own them are collected, so that happens sooner. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 24 };

/** Runs a duty in a thread, and replaces the thread if it dies. Rejects if it cannot start the first time. */
export async function startThread(data: ThreadData, signals: Signals, log: Logger): Promise<Thread> {
  const stopping = new AbortController();
  const spawn = (): { worker: Worker; exited: Promise<void> } => {
    const entry = data.duty === 'checkpoints' ? './checkpoint-thread.js' : './thread.js';
    const worker = new Worker(new URL(import.meta.resolve(entry)), {
      workerData: data,
      resourceLimits: RESOURCE_LIMITS,
    });
    const { threadId } = worker;
    const exited = new Promise((resolve) => worker.once('exit', resolve)).then(() =>
      signals.unlock(threadId),
    );
    return { worker, exited };
  };
  let thread = spawn();
  const [name]: string[] = await Promise.race([
    once(thread.worker, 'message'),
    thread.exited.then(() => {
      throw new RepriceError('cannot_start', 'A worker thread ended while it was starting');
    }),
  ]);

  const supervise = async (): Promise<void> => {
    for (;;) {
      let err: unknown;
      thread.worker.on('error', (error) => {
        err = error;
      });
      await thread.exited;
      if (err || !stopping.signal.aborted)
        log.error({ err, thread: name }, 'A worker thread died, and will be replaced');
      await systemClock.sleep(SECOND, stopping.signal);
      if (stopping.signal.aborted) return;
      thread = spawn();
    }
  };
  const supervised = supervise();
  return {
    name,
    async stop() {
      stopping.abort();
      thread.worker.postMessage('stop');
      const timer = setTimeout(() => thread.worker.terminate(), DRAIN_TIME);
      await supervised;
      clearTimeout(timer);
    },
  };
}
