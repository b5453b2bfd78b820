import { crc32 } from 'node:zlib';
import type { Logger } from 'pino';
import { systemClock } from '../../clock.js';
import { isOutage } from '../../errors.js';
import type { Bus, Consumer, Message, Subscription, Topic } from '../../ports.js';
import type { Database } from './database.js';
import type { Statement } from './sqlite.js';

const PARTITIONS = 64;
/** Holds the messages of a topic that has no group yet, for the first to subscribe. */
const NO_GROUP = '';
/** Topics that may never get a group keep only this many messages without one. */
const UNCLAIMED_LIMIT = 1000;
const OPTIONAL_TOPICS: readonly Topic[] = ['notices', 'prices', 'dead-letters'];
const LONGEST_PAUSE = 2000;

/** Which partitions a thread consumes: those whose number is `index` modulo `count`. */
export interface Member {
  index: number;
  count: number;
}

interface Row {
  id: number;
  partition: number;
  value: string;
}

/** Each group has its own copy of a message, which acknowledging deletes. */
export class SqliteBus implements Bus {
  readonly #database: Database;
  readonly #member: Member;
  readonly #log: Logger;
  readonly #incarnation: string;
  readonly #groups: Statement<[Topic], string>;
  readonly #insert: Statement<[Topic, string, number, string]>;
  readonly #trim: Statement<[{ topic: Topic }]>;
  readonly #select: Statement<[Topic, string, number, number, number], Row>;
  readonly #delete: Statement<[number]>;
  /** Subscribers of one group in one thread take turns. */
  readonly #turns: Map<string, Promise<unknown>> = new Map();

  constructor(database: Database, member: Member, log: Logger) {
    const { connection } = database;
    this.#database = database;
    this.#member = member;
    this.#log = log;
    this.#incarnation = connection.prepare('SELECT incarnation FROM bus').pluck().get() as string;
    this.#groups = connection
      .prepare<[Topic], string>('SELECT name FROM consumer_groups WHERE topic = ?')
      .pluck();
    this.#insert = connection.prepare(
      'INSERT INTO messages (topic, consumer_group, partition, value) VALUES (?, ?, ?, ?)',
    );
    this.#trim =
      connection.prepare(`DELETE FROM messages WHERE topic = :topic AND consumer_group = '' AND id <= (
      SELECT id FROM messages WHERE topic = :topic AND consumer_group = '' ORDER BY id DESC LIMIT 1 OFFSET ${UNCLAIMED_LIMIT})`);
    this.#select = connection.prepare(
      'SELECT id, partition, value FROM messages WHERE topic = ? AND consumer_group = ? AND partition % ? = ? ORDER BY id LIMIT ?',
    );
    this.#delete = connection.prepare('DELETE FROM messages WHERE id = ?');
  }

  async publish(topic: Topic, messages: readonly Message[]): Promise<void> {
    await this.#database.write('ordered', () => {
      const groups = this.#groups.all(topic);
      for (const group of groups.length > 0 ? groups : [NO_GROUP]) {
        for (const { key, value } of messages) {
          this.#insert.run(topic, group, (typeof key === 'number' ? key : crc32(key)) % PARTITIONS, value);
        }
      }
      if (groups.length === 0 && OPTIONAL_TOPICS.includes(topic)) this.#trim.run({ topic });
    });
    this.#database.signals.diskFull = false;
    this.#database.signals.raise(topic);
  }

  async subscribe(consumer: Consumer): Promise<Subscription> {
    const { topic, group } = consumer;
    const { connection, signals } = this.#database;
    await this.#database.write('ordered', () => {
      connection.prepare('INSERT OR IGNORE INTO consumer_groups VALUES (?, ?)').run(topic, group);
      connection
        .prepare('UPDATE messages SET consumer_group = ? WHERE topic = ? AND consumer_group = ?')
        .run(group, topic, NO_GROUP);
    });
    const stopping = new AbortController();
    const stopped = this.#consume(consumer, stopping.signal);
    return {
      stop() {
        stopping.abort();
        signals.raise(topic);
        return stopped;
      },
    };
  }

  lag(topic: Topic, group: string): Promise<number> {
    const sql = 'SELECT count(*) FROM messages WHERE topic = ? AND consumer_group IN (?, ?)';
    return this.#database.read(
      () => this.#database.connection.prepare(sql).pluck().get(topic, group, NO_GROUP) as number,
    );
  }

  /** Forgets a topic's groups and messages, so that a group that never comes back cannot fill the disk. */
  async forget(topic: Topic): Promise<void> {
    await this.#database.write('ordered', () => {
      for (const table of ['consumer_groups', 'messages']) {
        this.#database.connection.prepare(`DELETE FROM ${table} WHERE topic = ?`).run(topic);
      }
    });
  }

  async #consume(consumer: Consumer, stopping: AbortSignal): Promise<void> {
    const { topic, group } = consumer;
    for (let failures = 0; !stopping.aborted; ) {
      const published = this.#database.signals.next(topic);
      try {
        const turn = Promise.resolve(this.#turns.get(`${topic}/${group}`)).then(() =>
          this.#handleBatch(consumer),
        );
        this.#turns.set(
          `${topic}/${group}`,
          turn.catch(() => undefined),
        );
        if (!(await turn)) await published;
        failures = 0;
      } catch (err) {
        this.#log[isOutage(err) ? 'warn' : 'error'](
          { err, topic, group },
          'A batch failed, and will come again',
        );
        await systemClock.sleep(Math.min(25 * 2 ** failures++, LONGEST_PAUSE), stopping);
      }
    }
  }

  /** False if there was none. */
  async #handleBatch({ topic, group, maxBatch, handle }: Consumer): Promise<boolean> {
    const { index, count } = this.#member;
    const rows = await this.#database.read(() => this.#select.all(topic, group, count, index, maxBatch));
    if (rows.length === 0) return false;
    await handle(
      rows.map(({ id, partition, value }) => ({
        log: `${topic}/${this.#incarnation}/${partition}`,
        offset: id,
        value,
      })),
    );
    await this.#database.write('ordered', () => {
      for (const { id } of rows) this.#delete.run(id);
    });
    return true;
  }
}
