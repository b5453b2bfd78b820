import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { messageOf, RepriceError } from '../../errors.js';

export type Connection = Sqlite.Database;
export type Statement<Parameters extends unknown[], Row = unknown> = Sqlite.Statement<Parameters, Row>;

/** The write-ahead log is copied at this length, 128 MB. A page that is written often is copied only once. */
export const LOG_PAGES: number = 16_384;

export function databaseFile(directory: string): string {
  return join(directory, 'reprice.db');
}

export function connect(file: string, options?: Sqlite.Options): Connection {
  try {
    return new Sqlite(file, options);
  } catch (error) {
    const advice = /bindings file|NODE_MODULE_VERSION/.test(messageOf(error))
      ? 'The SQLite binding is not built for this Node. Run `npm rebuild better-sqlite3` where Reprice is installed, with install scripts allowed.'
      : `Cannot open ${file}: ${messageOf(error)}`;
    throw new RepriceError('cannot_start', advice, { cause: error });
  }
}

export function sqliteCode(error: unknown): string {
  return error instanceof Sqlite.SqliteError ? error.code : '';
}

export function diskFull(cause?: unknown): RepriceError {
  const message = 'The disk of the data directory is full. Nothing stored was lost: free some space.';
  return new RepriceError('disk_full', message, { cause });
}

/** SQLite's failures in the engine's terms. */
export function translated(error: unknown): unknown {
  const code = sqliteCode(error);
  if (code === 'SQLITE_FULL') return diskFull(error);
  if (/^SQLITE_(IOERR|BUSY|CANTOPEN)/.test(code)) {
    return new RepriceError('unavailable', `The database cannot be used now: ${messageOf(error)}`, {
      cause: error,
    });
  }
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return new RepriceError('damaged', `The database file is damaged: ${messageOf(error)}`, { cause: error });
  }
  return error;
}
