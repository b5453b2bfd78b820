import t from 'tap';
import { Client } from '../../cli/client.js';
import { FORMAT } from '../../src/backends/cluster/couchbase/documents.js';
import { openCluster } from '../../src/backends/cluster/index.js';
import { blockKey } from '../../src/catalog/stored-block.js';
import { vBucketOf } from '../../src/catalog/vbucket.js';
import { TOPICS } from '../../src/ports.js';
import { runCommand } from '../cli/run-command.js';
import { testLog } from '../support/backend.js';
import { manyPrices } from '../support/harness.js';
import { configOf, newInstallation } from './installation.js';
import { reprice, startApi, startDaemon, until } from './processes.js';
import { readTopic } from './raw-kafka.js';
import { startSearchProxy } from './search-proxy.js';

const TOKEN = 'a-token-for-this-test';
const direct = newInstallation();
const proxy = await startSearchProxy(t, `${direct.REPRICE_ELASTICSEARCH_URL}`);
const env: any = { ...direct, REPRICE_ELASTICSEARCH_URL: proxy.url };
const cluster = await openCluster(configOf(direct), testLog);
t.teardown(() => cluster.close());

// They start before their topics and index exist, and must wait for those.
const startTaskWorker = (...flags: string[]) =>
  startDaemon(t, env, 'worker', '--roles', 'task-worker', ...flags);
const [api, others, firstTaskWorker] = await Promise.all([
  startApi(t, env, '--tokens', `test:write:${TOKEN}`),
  startDaemon(t, env, 'worker', '--roles', 'change-consumer,price-setting-listener,sweeper'),
  startTaskWorker(),
]);
const client = new Client(api.url, TOKEN);
const jobNow = (id: string, wait = 0) => client.get<any>(`/v1/jobs/${id}`, { wait });
// Confirmed, so that the guard makes no look-ups of its own.
const addMarkup = async (percent: string, scope: object): Promise<any> =>
  client.post('/v1/price-settings?confirm=true', { type: 'markup', percent, scope });
const priceOf = async (sku: string) => (await client.get<any>(`/v1/prices/web/${sku}`)).price;
const prices = manyPrices(200, (n) => ({
  channel: 'web',
  baseCurrency: 'EUR',
  brand: n % 2 ? 'Puma' : 'Nike',
}));

await t.test('doctor asks for setup, which is safe to repeat', async (t) => {
  const before = await runCommand(['doctor'], { env });
  t.equal(before.code, 1);
  t.match(
    before.stdout,
    /ok +Couchbase.*\nFAILED +Elasticsearch.*\n.*reprice setup.*\nFAILED +Kafka.*\n.*reprice setup/,
  );
  const first = await reprice(env, 'setup');
  t.match(first, { createdTopics: TOPICS, index: { outcome: 'built' } });
  t.same(await reprice(env, 'setup'), { createdTopics: [], index: { ...first.index, outcome: 'kept' } });
  t.match(await reprice(env, 'doctor'), [{ ok: true }, { ok: true }, { ok: true }]);
});

await t.test('the API asks for the token that it was given', async (t) => {
  t.equal((await fetch(`${api.url}/v1/jobs`)).status, 401);
});

await t.test('a worker refuses a role that does not exist', async (t) => {
  t.match(await runCommand(['worker', '--roles', 'sweeper,cook'], { env }), {
    code: 1,
    stderr: /no role "cook"/,
  });
});

await t.test('the job document, the task events and the look-ups have the published shape', async (t) => {
  await client.post('/v1/prices', prices);
  const { setting, job } = await addMarkup('10', { brand: 'Nike' });
  t.match(await jobNow(job.id, 60), { status: 'completed', prices: { total: 100, changed: 100 } });
  const nike = prices.filter((_, n) => n % 2 === 0);
  const vBuckets = [...new Set(nike.map(({ sku }) => vBucketOf('web', sku)))].sort((a, b) => a - b);
  const taskIds = vBuckets.map((vBucket) => `${job.id}-${vBucket}-1`);

  const stored = await until(async () => {
    const found = await cluster.couchbase.get(`${env.REPRICE_PREFIX}:job/${job.id}`);
    return found?.content.bytes.includes('"completed"') ? found.content : undefined;
  });
  const document = JSON.parse(stored.bytes.toString());
  t.equal(stored.format, FORMAT.json);
  t.match(document, { id: job.id, type: 'PriceSetting', externalId: setting.id });
  t.equal(Object.keys(document).at(-1), 'taskStatuses');
  t.same(document.taskStatuses, Object.fromEntries(taskIds.map((id) => [id, true])));

  const events = (await readTopic(direct, 'tasks', taskIds.length)).map(({ value }) =>
    JSON.parse(`${value}`),
  );
  t.same(
    new Map(events.map((event) => [event.taskId, event])),
    new Map(
      taskIds.map((taskId, n) => [
        taskId,
        { version: 1, taskId, jobId: job.id, vBucket: vBuckets[n], page: 1 },
      ]),
    ),
  );

  const lookUps = proxy.searches.filter(({ query }) => query.bool.filter[0].terms?.vBucket);
  const askedFor = lookUps.flatMap(({ query }) => query.bool.filter[0].terms.vBucket.map(Number));
  t.same(
    [...new Set(askedFor)].sort((a, b) => a - b),
    vBuckets,
  );
  t.ok(lookUps.length < taskIds.length / 4, 'one request serves a batch of tasks');
  t.ok(
    lookUps.every((search) => search.size === 0 && JSON.stringify(search.query).includes('"brand":["nike"]')),
  );
});

await t.test('a failed task is listed with its error, and a retry by its id completes the job', async (t) => {
  const vBucket = vBucketOf('web', 'S1');
  const key = `${env.REPRICE_PREFIX}:${blockKey(0, vBucket)}`;
  const { content } = await until(() => cluster.couchbase.get(key));
  await cluster.couchbase.put(key, { ...content, bytes: content.bytes.subarray(0, -1) });
  const { job } = await addMarkup('20', { brand: 'Puma' });
  t.match(await jobNow(job.id, 60), { status: 'failed', tasks: { failed: 1 } });
  const { items } = await client.get<any>(`/v1/jobs/${job.id}/tasks`, { status: 'failed' });
  t.match(items, [{ id: `${job.id}-${vBucket}-1`, vBucket, error: /checksum/ }]);

  await cluster.couchbase.put(key, content);
  await client.post(`/v1/tasks/${items[0].id}/retry`, {});
  t.match(await jobNow(job.id, 60), { status: 'completed' });
  t.equal(Number(await priceOf('S1')), 120);
});

await t.test('an unreadable event goes to the dead letters, and the one behind it is applied', async (t) => {
  const change = JSON.stringify({ channel: 'web', sku: 'S0', basePrice: '200' });
  await cluster.bus.publish(
    'price-changes',
    ['{not json', change].map((value) => ({ key: 'web::S0', value })),
  );
  await cluster.bus.publish('tasks', [{ key: 0, value: '{"version":2}' }]);
  const letters = (await readTopic(direct, 'dead-letters', 2)).map(({ value }) => JSON.parse(`${value}`));
  t.match(
    letters.sort((a, b) => a.topic.localeCompare(b.topic)),
    [
      { topic: 'price-changes', reason: /not JSON/, value: '{not json' },
      { topic: 'tasks', reason: /./, value: '{"version":2}' },
    ],
  );
  await until(async () => Number(await priceOf('S0')) === 220);
});

/** Starts a job, and resolves once a task worker waits for the index's answer. */
async function heldJob(startWorker: () => ReturnType<typeof startTaskWorker>) {
  const { job } = await client.post<any>('/v1/recalculations', { scope: { sku: 'S0' } });
  await until(async () => (await jobNow(job.id)).status === 'running');
  proxy.hold();
  const worker = await startWorker();
  await until(proxy.held);
  return { job, worker };
}

await t.test('at SIGTERM a worker finishes the batch in hand, and exits with 0', async (t) => {
  t.equal(await firstTaskWorker.stop('SIGTERM'), 0);
  const { job, worker } = await heldJob(() => startTaskWorker('--concurrency', '1'));
  const exit = worker.stop('SIGTERM');
  await until(() => worker.logLines.join().includes('Finishing the work in hand'));
  proxy.release();
  t.equal(await exit, 0);
  t.match(await jobNow(job.id), { status: 'completed' });
});

await t.test('a worker that cannot finish in time exits with 1, and another does its work', async (t) => {
  const { job, worker } = await heldJob(() => startTaskWorker('--concurrency', '1', '--drain-seconds', '1'));
  t.equal(await worker.stop('SIGTERM'), 1);
  proxy.release();
  t.match(await jobNow(job.id), { status: 'running' });
  await startTaskWorker();
  t.match(await jobNow(job.id, 60), { status: 'completed' });
});

await t.test('at SIGTERM the API answers the request in hand, and exits with 0', async (t) => {
  proxy.hold();
  const counts = client.get<object>('/v1/prices/counts');
  await until(proxy.held);
  const exit = api.stop('SIGTERM');
  await until(() => api.logLines.join().includes('Finishing the work in hand'));
  proxy.release();
  t.equal(
    Object.values(await counts).reduce((sum, count) => sum + count),
    200,
  );
  t.equal(await exit, 0);
  t.equal(await others.stop('SIGTERM'), 0);
  t.notMatch([...api.logLines, ...others.logLines].join(), env.REPRICE_COUCHBASE_PASSWORD);
});
