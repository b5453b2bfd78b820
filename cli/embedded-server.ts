import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import type { Logger } from 'pino';
import { holderUrl, lockDirectory } from '../src/backends/embedded/directory-lock.js';
import { type EmbeddedBackend, openEmbedded } from '../src/backends/embedded/index.js';
import { createEngine, type Engine, type EngineOptions } from '../src/engine.js';
import { createLog } from '../src/log.js';
import type { Subscription } from '../src/ports.js';
import { ROLES } from '../workers/start.js';
import { startThread } from '../workers/thread-pool.js';

export interface EmbeddedServerOptions extends Partial<Pick<EngineOptions, 'pageSize' | 'historyDays'>> {
  data: string;
  host: string;
  port: number;
  threads?: number;
  logLevel?: string;
}

export interface EmbeddedServer {
  url: string;
  close(): Promise<void>;
}

/** Beyond this, threads only wait for SQLite's one writer. */
const MOST_THREADS = 6;
/** Every thread takes a share of these. One of each of the other roles is enough. */
const SHARED_ROLES = ['price-setting-listener', 'task-worker', 'change-consumer'];

export async function runningServerUrl(data: string): Promise<string | undefined> {
  return holderUrl(resolve(data));
}

/** The API on this thread and the workers on others, over one data directory. */
export async function startEmbeddedServer(options: EmbeddedServerOptions): Promise<EmbeddedServer> {
  const { host, port, pageSize, historyDays } = options;
  const directory = resolve(options.data);
  const log = createLog(options.logLevel);
  const lock = lockDirectory(directory);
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
    const threads = startThreads(engine, backend, directory, options.threads, log);
    const started = Promise.allSettled(threads);
    undo.push(async () =>
      Promise.all((await started).map((thread) => thread.status === 'fulfilled' && thread.value.stop())),
    );
    // Loaded while the threads start, and not at all by a command that only looks for a running server.
    const { buildServer, listen } = await import('../api/server.js');
    const app = await buildServer(engine);
    undo.push(() => app.close());
    await Promise.all(threads);
    const url = await listen(app, host, port);
    lock.announce(url);
    return { url, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function startThreads(
  { options }: Engine,
  { signals }: EmbeddedBackend,
  directory: string,
  threads: number | undefined,
  log: Logger,
): Promise<Subscription>[] {
  const count = threads ?? Math.min(availableParallelism(), MOST_THREADS);
  const common = { directory, sharedMemory: signals.memory, options, logLevel: log.level };
  return Array.from({ length: count }, (_, index) =>
    startThread(
      { ...common, member: { index, count }, roles: index === 0 ? ROLES : SHARED_ROLES },
      signals,
      log,
    ),
  );
}
