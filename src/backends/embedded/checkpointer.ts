import { isOutage } from '../../errors.js';
import type { Signals } from './signals.js';
import { type Connection, connect, databaseFile, LOG_PAGES, translated } from './sqlite.js';

/** A log that has not grown for this many looks is copied however short it is. */
const QUIET_LOOKS = 20;

/** How long writers may be held up for a reader of the log's older pages. */
const READER_MILLISECONDS = 25;

interface LogState {
  /** Pages in the write-ahead log. */
  log: number;
  /** Those of them that are in the database file too. */
  checkpointed: number;
}

/**
 * Copies the write-ahead log into the database file, on a thread that has nothing else to do. Left to
 * SQLite, that happens within a commit, and every writer waits for the disk meanwhile.
 */
export class Checkpointer {
  readonly #connection: Connection;
  readonly #signals: Signals;
  #lastLength: number = 0;
  #quietLooks: number = 0;

  constructor(directory: string, signals: Signals) {
    this.#connection = connect(databaseFile(directory), { timeout: READER_MILLISECONDS });
    this.#signals = signals;
  }

  /** Checkpoints if the log is long or quiet. A full or failing disk is for the writers to report. */
  async look(): Promise<void> {
    await this.#checkpointIfDue().catch((error: unknown) => {
      if (!isOutage(translated(error))) throw error;
    });
  }

  async #checkpointIfDue(): Promise<void> {
    const { log, checkpointed } = this.#checkpoint('NOOP');
    this.#quietLooks = log === this.#lastLength ? this.#quietLooks + 1 : 0;
    this.#lastLength = log;
    if (log === checkpointed || (log < LOG_PAGES && this.#quietLooks < QUIET_LOOKS)) return;
    // The log starts again only once all of it is copied. Writers wait just for what they added last.
    this.#checkpoint('PASSIVE');
    this.#checkpoint('PASSIVE');
    await this.#signals.lock();
    try {
      this.#checkpoint('FULL');
    } finally {
      this.#signals.unlock();
    }
  }

  close(): void {
    this.#connection.close();
  }

  #checkpoint(mode: 'NOOP' | 'PASSIVE' | 'FULL'): LogState {
    return (this.#connection.pragma(`wal_checkpoint(${mode})`) as LogState[])[0];
  }
}
