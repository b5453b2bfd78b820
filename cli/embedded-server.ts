import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { type Holder, holderOf, lockDirectory } from '../src/backends/embedded/directory-lock.js';
import { openEmbedded } from '../src/backends/embedded/index.js';
import { createEngine, type EngineOptions } from '../src/engine.js';
import { createLog } from '../src/log.js';
import { storedWebhookSecret } from '../src/projections/webhook-secret.js';
import { ROLES, startWorkers } from '../workers/start.js';
import { type Duty, startThread, type Thread } from '../workers/thread-pool.js';
import { type ProjectionOptions, projectionSources } from './projection-options.js';

export interface EmbeddedServerOptions
  extends ProjectionOptions,
    Partial<Pick<EngineOptions, 'pageSize' | 'historyDays'>> {
  data: string;
  host: string;
  port: number;
  threads?: number;
  logLevel?: string;
  tokens?: string;
}

export interface EmbeddedServer extends Holder {
  close(): Promise<void>;
}

/** Beyond this, threads only wait for SQLite's one writer. */
const MOST_THREADS = 6;
/** It has little to compute, and beside a large job's tasks each of its reads would wait its turn. */
const API_THREAD_ROLES = ['price-setting-listener'];
const THREAD_ROLES = ROLES.filter((role) => !API_THREAD_ROLES.includes(role));
/** Every thread takes a share of these. One of each of the other roles is enough. */
const SHARED_ROLES = ['task-worker', 'change-consumer'];

export async function runningServer(data: string): Promise<Holder | undefined> {
  return holderOf(resolve(data));
}

/** The API on this thread and the workers on others, over one data directory. */
export async function startEmbeddedServer(options: EmbeddedServerOptions): Promise<EmbeddedServer> {
  const { host, port, pageSize, historyDays, tokens } = options;
  const sources = projectionSources(options);
  const directory = resolve(options.data);
  const log = createLog(options.logLevel);
  const lock = lockDirectory(directory);
  const { ownerSecret } = lock;
  const undo: (() => unknown)[] = [lock.release];
  const close = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    const backend = openEmbedded({ directory, log });
    undo.push(backend.close);
    const engine = createEngine({ backend, log, options: { pageSize, historyDays } });
    // Projections compare their checkpoints with every block when they start, so they need no older notices.
    await backend.bus.forget('notices');
    const common = {
      directory,
      sharedMemory: backend.signals.memory,
      options: engine.options,
      logLevel: log.level,
    };
    const threads: Promise<Thread>[] = [];
    const start = (duty: Duty, member = { index: 0, count: 1 }): Promise<Thread> => {
      const thread = startThread({ ...common, duty, member }, backend.signals, log);
      // Its failure is awaited further down.
      thread.catch(() => undefined);
      threads.push(thread);
      return thread;
    };
    undo.push(() => Promise.allSettled(threads.map(async (thread) => (await thread).stop())));
    const count = options.threads ?? Math.min(availableParallelism(), MOST_THREADS);
    for (let index = 0; index < count; index++) {
      void start({ roles: index === 0 ? THREAD_ROLES : SHARED_ROLES }, { index, count });
    }
    void start('checkpoints');
    // A thread for each, so that a handler that hogs or kills its thread holds up nothing else.
    const taken: string[] = [];
    for (const projection of sources) {
      if (projection.kind === 'webhook') projection.secret ??= storedWebhookSecret(directory, log);
      taken.push((await start({ projection, taken: [...taken] })).name);
    }
    // Loaded while the threads start, and not at all by a command that only looks for a running server.
    const { buildServer, listen } = await import('../api/server.js');
    const app = await buildServer(engine, { tokens, ownerSecret });
    undo.push(() => app.close());
    undo.push((await startWorkers(engine, API_THREAD_ROLES)).stop);
    await Promise.all(threads);
    const url = await listen(app, host, port);
    lock.announce(url);
    return { url, ownerSecret, close };
  } catch (error) {
    await close();
    throw error;
  }
}
