import { crc32 } from 'node:zlib';
import { groupBy, sum } from '../../../src/collections.js';
import type { Bus, Consumer, Delivery, Message, Subscription, Topic } from '../../../src/ports.js';
import type { Link } from '../process.js';
import type { World } from '../world.js';

/** A member that is silent for this long loses its logs, though it may still be at work on them. */
const SESSION_TIMEOUT = 300;
const PAUSE_AFTER_FAILURE = 150;

/** A group's place in one log. */
interface Cursor {
  log: Delivery[];
  offset: number;
  /** The batch that has it now. */
  heldBy?: object;
}

interface Member {
  link: Link;
  consumer: Consumer;
  busy?: Promise<void>;
}

interface Group {
  topic: Topic;
  cursors: Cursor[];
  members: Set<Member>;
  waking: boolean;
}

/** As Kafka: partitioned logs, and groups that commit offsets. Any member may get any log next. */
export class Broker {
  /** Told of each batch that a handler rejects. */
  onFailure: (error: unknown) => void = () => undefined;
  readonly #logs = new Map<Topic, Delivery[][]>();
  readonly #groups = new Map<string, Group>();

  constructor(private readonly world: World) {}

  connect(link: Link): Bus {
    const perform = <Result>(text: string, writes: boolean, apply: () => Result) =>
      link.perform({ service: 'bus', writes, describe: () => text, apply });
    return {
      publish: async (topic, messages) => {
        const logs = this.logsOf(topic);
        const byLog = groupBy(
          messages,
          ({ key }) => (typeof key === 'number' ? key : crc32(key)) % logs.length,
        );
        const sends = [...byLog].map(([partition, own]) =>
          perform(`publish ${own.length} to ${topic}/${partition}`, true, () => {
            const append = (): void => this.#append(topic, partition, own);
            append();
            if (this.world.faults.strikes('duplicate'))
              this.world.scheduler.after(this.world.troubleTime(), append);
          }),
        );
        await Promise.all(sends);
      },
      subscribe: async (consumer) => this.#join({ link, consumer }),
      lag: (topic, group) =>
        perform(`lag ${group}`, false, () =>
          sum(this.#groupOf(topic, group).cursors.map(({ log, offset }) => log.length - offset)),
        ),
    };
  }

  logsOf(topic: Topic): Delivery[][] {
    const logs = this.#logs.get(topic) ?? Array.from({ length: this.world.random.between(1, 3) }, () => []);
    this.#logs.set(topic, logs);
    return logs;
  }

  #groupOf(topic: Topic, name: string): Group {
    const group = this.#groups.get(`${topic} ${name}`) ?? {
      topic,
      cursors: this.logsOf(topic).map((log) => ({ log, offset: 0 })),
      members: new Set(),
      waking: false,
    };
    this.#groups.set(`${topic} ${name}`, group);
    return group;
  }

  #append(topic: Topic, partition: number, messages: readonly Message[]): void {
    const log = this.logsOf(topic)[partition];
    for (const { value } of messages) log.push({ log: `${topic}/${partition}`, offset: log.length, value });
    for (const group of this.#groups.values()) if (group.topic === topic) this.#wake(group);
  }

  #join(member: Member): Subscription {
    const group = this.#groupOf(member.consumer.topic, member.consumer.group);
    group.members.add(member);
    this.#wake(group);
    return {
      stop: async () => {
        group.members.delete(member);
        await member.busy;
      },
    };
  }

  #wake(group: Group, delay = this.world.random.spread(1, 60)): void {
    if (group.waking) return;
    group.waking = true;
    this.world.scheduler.after(delay, () => {
      group.waking = false;
      this.#dispatch(group);
    });
  }

  #dispatch(group: Group): void {
    const { random } = this.world;
    const waiting = group.cursors.filter(({ log, offset, heldBy }) => !heldBy && offset < log.length);
    if (waiting.length === 0) return;
    for (const member of group.members) if (!member.link.alive) group.members.delete(member);
    const idle = [...group.members].filter(({ busy }) => !busy);
    if (idle.length === 0) return;
    const member = random.pick(idle);
    const cursors = [...new Set([random.pick(waiting), ...random.some(waiting, 0.5)])];
    member.busy = this.#deliver(group, member, cursors).then(() => {
      member.busy = undefined;
      this.#wake(group);
    });
    if (cursors.length < waiting.length) this.#wake(group);
  }

  async #deliver(group: Group, { link, consumer }: Member, cursors: Cursor[]): Promise<void> {
    const { random, faults, scheduler } = this.world;
    const batch: Delivery[] = [];
    const ends = cursors.map((cursor) => {
      const most = Math.min(
        consumer.maxBatch - batch.length,
        random.chance(0.3) ? random.between(1, 3) : 1000,
      );
      const taken = cursor.log.slice(cursor.offset, cursor.offset + most);
      batch.push(...taken);
      cursor.heldBy = batch;
      return cursor.offset + taken.length;
    });
    const release = (offsetAfter: (cursor: Cursor, i: number) => number = ({ offset }) => offset): void => {
      for (const [i, cursor] of cursors.entries()) {
        if (cursor.heldBy === batch)
          Object.assign(cursor, { offset: offsetAfter(cursor, i), heldBy: undefined });
      }
      this.#wake(group);
    };
    const watch = (): void => {
      if (!cursors.some(({ heldBy }) => heldBy === batch)) return;
      if (!link.alive || link.stalled || faults.strikes('rebalance')) release();
      else scheduler.after(SESSION_TIMEOUT, watch);
    };
    scheduler.after(random.between(1, SESSION_TIMEOUT), watch);

    const describe = () =>
      `${consumer.group} ${batch.map(({ log, offset }) => `${log}@${offset}`).slice(0, 8)}`;
    const commit = () =>
      release((_, i) => (faults.strikes('rewind') ? Math.max(0, ends[i] - random.between(1, 6)) : ends[i]));
    try {
      await link.perform({
        service: 'bus',
        writes: false,
        describe: () => `fetch ${describe()}`,
        apply: () => 0,
      });
      await consumer.handle(batch);
      await link.perform({
        service: 'bus',
        writes: true,
        describe: () => `commit ${describe()}`,
        apply: commit,
      });
    } catch (error) {
      this.onFailure(error);
      await new Promise<void>((resolve) => link.after(PAUSE_AFTER_FAILURE, resolve));
      release();
    }
  }
}
