import type { Logger } from 'pino';
import { type Clock, systemClock } from '../../clock.js';
import type { Backend } from '../../ports.js';
import { type Member, SqliteBus } from './bus.js';
import { Database } from './database.js';
import { SqliteIndex } from './price-index.js';
import { Signals } from './signals.js';
import { databaseFile } from './sqlite.js';
import { SqliteStore } from './store.js';

export interface EmbeddedOptions {
  /** An existing directory, which no other process has open. */
  directory: string;
  log: Logger;
  clock?: Clock;
  /** `signals.memory` of the first back end, for those that other threads open after it. */
  sharedMemory?: SharedArrayBuffer;
  member?: Member;
}

export interface EmbeddedBackend extends Backend {
  bus: SqliteBus;
  signals: Signals;
  database: Database;
}

/** All three ports on one SQLite file. Each thread opens its own. */
export function openEmbedded(options: EmbeddedOptions): EmbeddedBackend {
  const { directory, log, clock = systemClock, sharedMemory, member = { index: 0, count: 1 } } = options;
  const signals = new Signals(sharedMemory);
  const database = new Database(databaseFile(directory), signals);
  const store = new SqliteStore(database, clock);
  return {
    store,
    index: new SqliteIndex(database, store),
    bus: new SqliteBus(database, member, log),
    signals,
    database,
    close: () => database.close(),
  };
}
