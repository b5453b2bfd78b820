import { EventEmitter, once } from 'node:events';
import type { Test } from 'tap';
import { groupBy } from '../../src/collections.js';
import type { Backend, Consumer, Delivery, Topic } from '../../src/ports.js';
import { Recorder } from './recorder.js';

const range = (length: number, from = 0) => Array.from({ length }, (_, n) => from + n);
const valuesOf = (numbers: number[]) => numbers.map((n) => JSON.stringify({ n }));
const numbersOf = (values: string[]): number[] => values.map((value) => JSON.parse(value).n);
const sorted = (values: string[]) => numbersOf(values).sort((a, b) => a - b);

/** Each test has a topic of its own, since a new group reads all that its topic has kept. */
export async function testBusContract(t: Test, { bus }: Backend): Promise<void> {
  const publish = (topic: Topic, numbers: number[], keyOf: (n: number) => number | string = (n) => n) =>
    bus.publish(
      topic,
      valuesOf(numbers).map((value, position) => ({ key: keyOf(numbers[position]), value })),
    );
  const subscribe = async (
    t: Test,
    topic: Topic,
    group: string,
    handle: Consumer['handle'],
    maxBatch = 25,
  ) => {
    const subscription = await bus.subscribe({ topic, group, maxBatch, handle });
    t.teardown(() => subscription.stop());
    return subscription;
  };

  await t.test('gives every group every message, in bounded batches and in order for each key', async (t) => {
    const keyOf = (n: number) => (n % 2 === 0 ? 1000 + (n % 10) : `ключ ${n % 10}`);
    const [early, late] = [new Recorder(), new Recorder()];
    await subscribe(t, 'tasks', 'early', early.handle);
    await subscribe(t, 'tasks', 'late', late.handle, 7);
    await bus.publish('tasks', []);
    await publish('tasks', range(200), keyOf);
    t.same(sorted(await early.until(200)), range(200));
    t.same(sorted(await late.until(200)), range(200));
    t.ok(late.batches.every((batch) => batch.length >= 1 && batch.length <= 7));

    for (const [key, deliveries] of groupBy(
      early.deliveries,
      ({ value }) => `${keyOf(JSON.parse(value).n)}`,
    )) {
      const numbers = numbersOf([...new Set(deliveries.map(({ value }) => value))]);
      t.same(
        numbers,
        range(200).filter((n) => `${keyOf(n)}` === key),
      );
      t.equal(new Set(deliveries.map(({ log }) => log)).size, 1);
      t.ok(
        deliveries.every(
          ({ offset }, position) => position === 0 || offset > deliveries[position - 1].offset,
        ),
      );
    }
  });

  await t.test('brings a rejected batch again, before any later message of its log', async (t) => {
    const recorder = new Recorder();
    const errors = [new TypeError('a bug'), new SyntaxError('bad JSON'), new Error('an outage')];
    const rejected: Delivery[] = [];
    const handle = async (batch: readonly Delivery[]) => {
      if (numbersOf(batch.map(({ value }) => value)).includes(12) && errors.length > 0) {
        rejected.push(...batch);
        throw errors.pop();
      }
      await recorder.handle(batch);
    };
    await subscribe(t, 'revisions', 'failing', handle, 5);
    await publish('revisions', range(30), () => 0);
    t.same(numbersOf(await recorder.until(30)), range(30));
    t.same(errors, []);
    t.same(
      recorder.deliveries.find(({ value }) => value === rejected[0].value),
      rejected[0],
    );
  });

  await t.test('shares a group’s messages among its members', async (t) => {
    const recorder = new Recorder();
    const busy = new Set<string>();
    const member = (name: string) => async (batch: readonly Delivery[]) => {
      busy.add(name);
      await recorder.handle(batch);
    };
    const first = await subscribe(t, 'submissions', 'shared', member('first'));
    await subscribe(t, 'submissions', 'shared', member('second'));
    await publish('submissions', range(128));
    t.same(sorted(await recorder.until(128)), range(128));
    await first.stop();
    busy.clear();
    await publish('submissions', range(128, 128));
    t.same(sorted(await recorder.until(256)), range(256));
    t.same([...busy], ['second'], 'the one that stays takes over');
  });

  await t.test('stops after the batch in hand, and goes on from there', async (t) => {
    const events = new EventEmitter();
    const [before, after] = [new Recorder(), new Recorder()];
    const released = once(events, 'release');
    const handle = async (batch: readonly Delivery[]) => {
      await before.handle(batch);
      await released;
    };
    const subscription = await subscribe(t, 'notices', 'stopping', handle, 10);
    await publish('notices', range(40), () => 3);
    const inHand = (await before.until(1)).length;
    let stopped = false;
    const stopping = subscription.stop().then(() => {
      stopped = true;
    });
    t.equal(await bus.lag('notices', 'stopping'), 40, 'the batch in hand is not yet acknowledged');
    t.notOk(stopped);
    events.emit('release');
    await stopping;
    t.equal(before.batches.length, 1);
    t.equal(await bus.lag('notices', 'stopping'), 40 - inHand);

    const next = await subscribe(t, 'notices', 'stopping', after.handle);
    t.same(numbersOf(await after.until(40 - inHand)), range(40 - inHand, inHand));
    await next.stop();
    t.equal(await bus.lag('notices', 'stopping'), 0);
  });

  await t.test('carries several megabytes in one call, in messages of nearly 900 KB', async (t) => {
    const recorder = new Recorder();
    const values = range(5).map((n) => JSON.stringify({ n, text: '价'.repeat(295_000) }));
    await subscribe(t, 'price-changes', 'large', recorder.handle);
    await bus.publish(
      'price-changes',
      values.map((value) => ({ key: 'one', value })),
    );
    t.ok((await recorder.until(5)).every((value, n) => value === values[n]));
  });
}
