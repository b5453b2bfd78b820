import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import t from 'tap';
import { openCluster } from '../../src/backends/cluster/index.js';
import { createKafka } from '../../src/backends/cluster/kafka/client.js';
import { TOPICS, type Topic } from '../../src/ports.js';
import { Recorder } from '../contract/recorder.js';
import { testLog } from '../support/backend.js';
import { configOf, newInstallation } from './installation.js';
import { kafkaAdmin } from './raw-kafka.js';

const env = newInstallation();
const cluster = await openCluster(configOf(env), testLog);
const { bus } = cluster;
t.teardown(() => cluster.close());
const nameOf = (topic: Topic) => `${env.REPRICE_PREFIX}.${topic}`;

async function record(topic: Topic): Promise<Recorder> {
  const recorder = new Recorder();
  await bus.subscribe({ topic, group: 'test', maxBatch: 10_000, handle: recorder.handle });
  return recorder;
}

await t.test('creates no topic by using it, and a subscription waits until there is one', async (t) => {
  const recorder = await record('revisions');
  await t.rejects(bus.publish('revisions', [{ key: 0, value: '1' }]), {
    code: 'unavailable',
    message: /reprice setup/,
  });
  t.same(await bus.createTopics(), TOPICS);
  t.same(await bus.createTopics(), []);
  await bus.publish('revisions', [{ key: 0, value: '2' }]);
  t.same(await recorder.until(1), ['2']);
});

await t.test('gathers the partitions of a fetch into one batch', async (t) => {
  await bus.publish(
    'tasks',
    Array.from({ length: 60 }, (_, key) => ({ key, value: `${key}` })),
  );
  const recorder = await record('tasks');
  await recorder.until(60);
  t.equal(recorder.batches.length, 1);
  t.ok(recorder.deliveries.every(({ log, value }) => log.endsWith(`/${Number(value) % 6}`)));
});

await t.test('reads what others compress, in every codec', async (t) => {
  const admin = await kafkaAdmin(t, env);
  const recorder = await record('price-changes');
  const sent: string[] = [];
  for (const codec of ['gzip', 'snappy', 'lz4', 'zstd']) {
    // The broker then compresses each batch itself, with the code that Java's producers use.
    const resource = { type: kafkajs.ConfigResourceTypes.TOPIC, name: nameOf('price-changes') };
    const configEntries = [{ name: 'compression.type', value: codec }];
    await admin.alterConfigs({ validateOnly: false, resources: [{ ...resource, configEntries }] });
    const resources = [{ ...resource, configNames: ['compression.type'] }];
    let described;
    do described = await admin.describeConfigs({ includeSynonyms: false, resources });
    while (described.resources[0].configEntries[0].configValue !== codec);
    const values = Array.from({ length: 3000 }, (_, n) =>
      JSON.stringify({ codec, sku: `SKU-${n}`.repeat(20) }),
    );
    await bus.publish(
      'price-changes',
      values.map((value) => ({ key: 0, value })),
    );
    sent.push(...values);
  }
  t.equal((await recorder.until(sent.length)).join(), sent.join());
});

await t.test('passes on a message without a value, and skips an aborted transaction', async (t) => {
  const producer = createKafka(configOf(env), testLog).producer({
    transactionalId: env.REPRICE_PREFIX,
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    retry: { retries: 10 },
  });
  await producer.connect();
  t.teardown(() => producer.disconnect());
  for (const [value, ending] of [
    ['"aborted"', 'abort'],
    [null, 'commit'],
  ] as const) {
    const transaction = await producer.transaction();
    await transaction.send({ topic: nameOf('dead-letters'), messages: [{ value }] });
    await transaction[ending]();
  }
  t.same(await (await record('dead-letters')).until(1), ['']);
  // The markers that end transactions have offsets too, and must not be left as lag.
  while ((await bus.lag('dead-letters', 'test')) > 0) await cluster.store.nextWrite();
});

await t.test('names a new log when a topic is deleted and created again', async (t) => {
  const recorder = await record('notices');
  await bus.publish('notices', [{ key: 0, value: '"old"' }]);
  await recorder.until(1);
  await (await kafkaAdmin(t, env)).deleteTopics({ topics: [nameOf('notices')] });
  while (!(await bus.createTopics()).includes('notices')) await cluster.store.nextWrite();
  await bus.publish(
    'notices',
    ['"first"', '"second"'].map((value) => ({ key: 0, value })),
  );
  t.same(await recorder.until(3), ['"old"', '"first"', '"second"']);
  const [old, first] = ['"old"', '"first"'].map((value) =>
    recorder.deliveries.find((each) => each.value === value),
  );
  t.equal(first?.offset, old?.offset);
  t.not(first?.log, old?.log);
});

await t.test('keeps its place in the group while a batch outlasts the session time-out', async (t) => {
  const events = new EventEmitter();
  const handle = async () => {
    await delay((configOf(env).kafkaSessionTimeout + 2) * 1000);
    events.emit('handled');
  };
  const subscription = await bus.subscribe({ topic: 'submissions', group: 'slow', maxBatch: 1, handle });
  await bus.publish('submissions', [{ key: 0, value: '1' }]);
  await once(events, 'handled');
  await subscription.stop();
  t.equal(
    await bus.lag('submissions', 'slow'),
    0,
    'the commit of a member that was dropped would be refused',
  );
});

await t.test('refuses a message that no broker would take, and goes on', async (t) => {
  await t.rejects(bus.publish('tasks', [{ key: 0, value: 'x'.repeat(2 << 20) }]), { code: 'limit_exceeded' });
  await t.resolves(bus.publish('tasks', [{ key: 0, value: '1' }]));
});
