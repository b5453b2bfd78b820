import { checkFormat, FORMAT } from '../../storage/format.js';
import type { Connection } from './sqlite.js';

const TABLES = `
  CREATE TABLE documents (key TEXT NOT NULL UNIQUE, cas INTEGER NOT NULL, expires_at INTEGER, value BLOB NOT NULL);
  CREATE INDEX expiring_documents ON documents (expires_at) WHERE expires_at IS NOT NULL;

  CREATE TABLE block_counts (
    channel TEXT NOT NULL, vbucket INTEGER NOT NULL, seq INTEGER NOT NULL, live INTEGER NOT NULL,
    terms_id INTEGER NOT NULL, PRIMARY KEY (channel, vbucket)
  ) WITHOUT ROWID;
  CREATE TABLE block_terms (id INTEGER PRIMARY KEY, counts BLOB NOT NULL);

  CREATE TABLE bus (incarnation TEXT NOT NULL);
  INSERT INTO bus VALUES (lower(hex(randomblob(4))));
  CREATE TABLE consumer_groups (topic TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (topic, name)) WITHOUT ROWID;
  CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, topic TEXT NOT NULL, consumer_group TEXT NOT NULL,
    partition INTEGER NOT NULL, value TEXT NOT NULL
  );
  CREATE INDEX messages_by_group ON messages (topic, consumer_group, id, partition);
`;

export function prepareTables(connection: Connection): void {
  const format = connection.pragma('user_version', { simple: true }) as number;
  checkFormat(`The database ${connection.name}`, format);
  if (format !== 0) return;
  connection.pragma('page_size = 8192');
  connection.pragma('journal_mode = WAL');
  connection.transaction(() => connection.exec(TABLES).pragma(`user_version = ${FORMAT}`))();
}
