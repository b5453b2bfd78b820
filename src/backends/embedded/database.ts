import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Signals } from './signals.js';
import { type Connection, connect, LOG_PAGES, sqliteCode, translated } from './sqlite.js';
import { prepareTables } from './tables.js';

/**
 * `durable` is on disk when the call resolves. `ordered` survives any crash of the process; after a power
 * cut it survives if any later durable write does, which is all that events and the index need.
 */
export type Durability = 'durable' | 'ordered';

interface Queued {
  durability: Durability;
  work: () => unknown;
  resolve: (result: never) => void;
  reject: (error: unknown) => void;
}

/** One thread's connection. Writes that are asked for together share a commit. */
export class Database {
  readonly connection: Connection;
  readonly signals: Signals;
  readonly #runAll: (queued: Queued[]) => unknown[];
  readonly #snapshot: (work: () => unknown) => unknown;
  #queue: Queued[] = [];
  #flushed: Promise<void> = Promise.resolve();
  #synchronous: string = '';

  constructor(file: string, signals: Signals) {
    this.connection = connect(file);
    this.signals = signals;
    try {
      prepareTables(this.connection);
    } catch (error) {
      this.connection.close();
      throw translated(error);
    }
    // Only where no checkpointer runs, or it cannot keep up.
    this.connection.pragma(`wal_autocheckpoint = ${4 * LOG_PAGES}`);
    this.connection.pragma('journal_size_limit = 268435456');
    this.connection.pragma('cache_size = -16000');
    this.#runAll = this.connection.transaction((queued: Queued[]) =>
      queued.map(({ work }) => work()),
    ).immediate;
    this.#snapshot = this.connection.transaction((work: () => unknown) => work());
  }

  /** Gives the event loop a turn first, so that a long run of reads starves nothing. */
  async read<Result>(work: () => Result): Promise<Result> {
    await nextTurn();
    try {
      return this.#snapshot(work) as Result;
    } catch (error) {
      throw translated(error);
    }
  }

  write<Result>(durability: Durability, work: () => Result): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#queue.push({ durability, work, resolve, reject }) === 1) this.#flushed = this.#flush();
    });
  }

  async close(): Promise<void> {
    await this.#flushed;
    this.signals.wakeAll();
    this.connection.close();
  }

  async #flush(): Promise<void> {
    await nextTurn();
    await this.signals.lock();
    const queued = this.#queue.splice(0);
    try {
      const synchronous = queued.some(({ durability }) => durability === 'durable') ? 'FULL' : 'NORMAL';
      if (synchronous !== this.#synchronous) this.connection.pragma(`synchronous = ${synchronous}`);
      this.#synchronous = synchronous;
      const results = this.#runAll(queued);
      for (const [i, { resolve }] of queued.entries()) resolve(results[i] as never);
    } catch (error) {
      if (sqliteCode(error) === 'SQLITE_FULL') this.signals.diskFull = true;
      for (const { reject } of queued) reject(translated(error));
    } finally {
      this.signals.unlock();
    }
  }
}
