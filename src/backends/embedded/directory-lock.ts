import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newSecret } from '../../access/secrets.js';
import { messageOf, RepriceError } from '../../errors.js';
import { type Connection, connect, sqliteCode } from './sqlite.js';

const LOCK_FILE = 'server.lock';
const ADDRESS_FILE = 'server.json';
/** Long enough to outlast another process that is only looking. */
const WAIT_MILLISECONDS = 500;

export interface Holder {
  url: string;
  /** Serves as a token for whoever can read the directory. */
  ownerSecret: string;
}

export interface DirectoryLock {
  ownerSecret: string;
  announce(url: string): void;
  release(): void;
}

/** SQLite's file lock is the operating system's, so it ends with its process, however that dies. */
function tryLock(directory: string, timeout: number): Connection | undefined {
  const connection = connect(join(directory, LOCK_FILE), { timeout });
  try {
    connection.pragma('journal_mode = OFF');
    return connection.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    connection.close();
    if (sqliteCode(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

function announced(directory: string): Holder | undefined {
  try {
    return JSON.parse(readFileSync(join(directory, ADDRESS_FILE), 'utf8'));
  } catch {
    return undefined;
  }
}

/** Makes the data directory if need be, and takes it for this process. */
export function lockDirectory(directory: string): DirectoryLock {
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new RepriceError(
      'cannot_start',
      `Cannot use ${directory} as the data directory: ${messageOf(error)}`,
    );
  }
  const lock = tryLock(directory, WAIT_MILLISECONDS);
  if (!lock) {
    const url = announced(directory)?.url;
    throw new RepriceError(
      'cannot_start',
      `The data directory ${directory} is held by another server${url ? `, at ${url}` : ''}`,
    );
  }
  const forgetAddress = (): void => rmSync(join(directory, ADDRESS_FILE), { force: true });
  forgetAddress();
  const ownerSecret = newSecret();
  return {
    ownerSecret,
    announce: (url) =>
      writeFileSync(join(directory, ADDRESS_FILE), JSON.stringify({ url, ownerSecret, pid: process.pid }), {
        mode: 0o600,
      }),
    release() {
      forgetAddress();
      lock.close();
    },
  };
}

/** The server that holds the directory, if one does and is ready. */
export function holderOf(directory: string): Holder | undefined {
  if (!existsSync(join(directory, ADDRESS_FILE))) return undefined;
  const lock = tryLock(directory, 0);
  lock?.close();
  return lock ? undefined : announced(directory);
}
