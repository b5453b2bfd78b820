import { type Clock, SECOND } from '../../clock.js';
import type { RepriceError } from '../../errors.js';
import type { Cas, Store, StoredDocument, Write } from '../../ports.js';
import type { Database } from './database.js';
import { diskFull, type Statement } from './sqlite.js';

/** Each write that sets an expiry purges up to this many more expired documents than it adds. */
const PURGED_PER_WRITE = 32;

export class SqliteStore implements Store {
  readonly #database: Database;
  readonly #clock: Clock;
  readonly #select: Statement<[string], [cas: number, value: Buffer]>;
  readonly #insert: Statement<[string, number, number | null, Buffer]>;
  readonly #swap: Statement<[number | null, Buffer, string, number]>;
  readonly #delete: Statement<[string]>;
  readonly #purge: Statement<[number, number]>;

  constructor(database: Database, clock: Clock) {
    const { connection } = database;
    this.#database = database;
    this.#clock = clock;
    this.#select = connection
      .prepare<[string], [number, Buffer]>('SELECT cas, value FROM documents WHERE key = ?')
      .raw();
    this.#insert = connection.prepare(
      'INSERT OR IGNORE INTO documents (key, cas, expires_at, value) VALUES (?, ?, ?, ?)',
    );
    this.#swap = connection.prepare(
      'UPDATE documents SET cas = cas + 1, expires_at = ?, value = ? WHERE key = ? AND cas = ?',
    );
    this.#delete = connection.prepare('DELETE FROM documents WHERE key = ?');
    this.#purge = connection.prepare(
      'DELETE FROM documents WHERE rowid IN (SELECT rowid FROM documents WHERE expires_at < ? LIMIT ?)',
    );
  }

  get(keys: readonly string[]): Promise<(StoredDocument | undefined)[]> {
    return this.#database.read(() =>
      keys.map((key) => {
        const row = this.#select.get(key);
        return row && { cas: String(row[0]), value: row[1] };
      }),
    );
  }

  async write(writes: readonly Write[]): Promise<(Cas | undefined)[]> {
    const versions = await this.#database.write('durable', () => {
      const expiring = writes.filter(({ ttlSeconds }) => ttlSeconds !== undefined).length;
      if (expiring > 0) this.#purge.run(this.#clock.now(), expiring + PURGED_PER_WRITE);
      return writes.map((write) => this.#apply(write));
    });
    this.#database.signals.raise('store');
    return versions;
  }

  async remove(keys: readonly string[]): Promise<void> {
    if (keys.length === 0) return;
    await this.#database.write('ordered', () => {
      for (const key of keys) this.#delete.run(key);
    });
  }

  nextWrite(): Promise<void> {
    return this.#database.signals.next('store');
  }

  writeFault(): RepriceError | undefined {
    return this.#database.signals.diskFull ? diskFull() : undefined;
  }

  #apply({ key, value, cas, ttlSeconds, attach = [], detach = [] }: Write): Cas | undefined {
    const expiresAt = ttlSeconds === undefined ? null : this.#clock.now() + ttlSeconds * SECOND;
    // A document that is removed and inserted again must not meet its old versions.
    const version = cas === null ? 2 ** 47 + Math.floor(Math.random() * 2 ** 46) : Number(cas) + 1;
    const { changes } =
      cas === null
        ? this.#insert.run(key, version, expiresAt, value)
        : this.#swap.run(expiresAt, value, key, Number(cas));
    if (changes === 0) return undefined;
    // Removing first lets the new segments take the pages of the old.
    for (const unlinked of detach) this.#delete.run(unlinked);
    for (const linked of attach) this.#insert.run(linked.key, 0, null, linked.value);
    return String(version);
  }
}
