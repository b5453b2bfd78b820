import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { Client } from '../../cli/client.js';
import { catalogueCsv, catalogueOf } from '../../cli/demo/catalogue.js';
import { mainRate, settingsOf } from '../../cli/demo/catalogue-settings.js';
import { runCommand, startServe } from '../cli/run-command.js';
import { temporaryDirectory } from '../support/backend.js';
import { startServices } from '../support/services/index.js';
import { newInstallation } from './installation.js';
import { reprice, startApi, startDaemon, until } from './processes.js';
import { kafkaAdmin } from './raw-kafka.js';
import { startSearchProxy } from './search-proxy.js';

const PRICES = 1_000_000;
const catalogue = catalogueOf(PRICES);
const folder = temporaryDirectory(t);
const file = join(folder, 'prices.csv');

// Servers of its own, since it restarts them.
const [services] = await Promise.all([
  startServices({ search: { engine: 'opensearch' } }),
  writeFile(file, catalogueCsv(catalogue)),
]);
t.teardown(() => services.stop());
const proxy = await startSearchProxy(t, services.env.REPRICE_ELASTICSEARCH_URL);
const env: any = {
  ...newInstallation(services.env),
  REPRICE_ELASTICSEARCH_URL: proxy.url,
  // A job then takes many look-ups, between which the proxy can hold it.
  REPRICE_WINDOW: '150000',
  REPRICE_CONCURRENCY: '1',
};
await reprice(env, 'setup');
const startWorker = () => startDaemon(t, env, 'worker');
const [api, serve, ...workers] = await Promise.all([
  startApi(t, env),
  startServe(t, join(folder, 'data')),
  startWorker(),
  startWorker(),
  startWorker(),
]);
const [cluster, embedded] = [api, serve].map(({ url }) => new Client(url));

async function completion(client: Client, id: string): Promise<any> {
  return until(async () => {
    const job = await client.get<any>(`/v1/jobs/${id}`, { wait: 30 });
    return job.endedAt && job;
  });
}

async function changeRate(client: Client, rate: string): Promise<string> {
  return (await client.put<any>('/v1/price-settings/1', mainRate(rate))).job.id;
}

async function exportOf({ url }: Client) {
  const lines = (await (await fetch(`${url}/v1/prices/export?format=csv`)).text()).trimEnd().split('\n');
  return { prices: lines.length - 1, digest: createHash('sha256').update(lines.join('\n')).digest('hex') };
}

const WHOLE_JOB = {
  status: 'completed',
  tasks: { total: 1024, done: 1024, failed: 0 },
  prices: { total: PRICES },
};
const digests = new Set<string>();

async function repriceEmbedded(rate: string) {
  await completion(embedded, await changeRate(embedded, rate));
  const expected = await exportOf(embedded);
  if (expected.prices !== PRICES || digests.has(expected.digest)) throw new Error('The rate moved no price');
  digests.add(expected.digest);
  return expected;
}

for (const client of [cluster, embedded]) {
  await completion(
    client,
    (await client.post<any>('/v1/price-settings/batch', settingsOf(catalogue))).job.id,
  );
  await reprice({}, 'import', file, '--url', client.url);
}

await t.test('one API and three workers reprice 1M prices as the embedded back end does', async (t) => {
  t.match(await completion(cluster, await changeRate(cluster, '0.9')), WHOLE_JOB);
  t.same(await exportOf(cluster), await repriceEmbedded('0.9'));
});

await t.test('and still do when workers and servers fail in the middle of the job', async (t) => {
  const id = await changeRate(cluster, '0.87');
  proxy.hold();
  const done = async () => (await cluster.get<any>(`/v1/jobs/${id}`)).tasks.done;
  async function goOn(after: string) {
    const before = await done();
    await until(async () => {
      if (proxy.held() > 0 && (await done()) > before) return true;
      proxy.passHeld();
    });
    t.ok((await done()) < 1024, `the job goes on, unfinished, after ${after}`);
  }
  const statusOf = async (path: string, init?: RequestInit) => (await fetch(api.url + path, init)).status;
  const admin = await kafkaAdmin(t, env);
  const members = async () => {
    const { groups } = await admin.describeGroups([`${env.REPRICE_PREFIX}.tasks.task-worker`]);
    return groups[0].members.length;
  };
  await goOn('its start');

  await workers[0].stop('SIGKILL');
  workers[1].child.kill('SIGSTOP');
  await until(async () => (await members()) === 1);
  await goOn('one worker was killed and another was dropped from its group');
  workers[1].child.kill('SIGCONT');
  const joined = await startWorker();
  await until(async () => (await members()) === 3);
  await goOn('that one went on and a new one joined');
  await admin.disconnect();

  await services.kafka.stop();
  const change = JSON.stringify([{ channel: 'de', sku: 'X', basePrice: '1', baseCurrency: 'USD' }]);
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: change };
  t.equal(await statusOf('/v1/prices?dryRun=true', post), 503);
  t.match(await runCommand(['doctor'], { env: { ...env, ...services.env } }), {
    code: 1,
    stdout: /FAILED +Kafka.*\n.*--kafka-brokers/,
  });
  await services.kafka.start();
  await goOn('Kafka was killed and started');

  await services.search.stop();
  proxy.passHeld();
  t.equal(await statusOf('/v1/prices/counts'), 503);
  await services.search.start();
  await goOn('the search server was killed and started');

  services.couchbase.pause();
  proxy.passHeld();
  t.equal(await statusOf('/health'), 503);
  services.couchbase.resume();
  await until(async () => (await statusOf('/health')) === 200);
  await goOn('Couchbase did not answer for a while');

  proxy.release();
  t.match(await completion(cluster, id), WHOLE_JOB);
  t.same(await exportOf(cluster), await repriceEmbedded('0.87'));
  t.equal(await statusOf('/v1/prices?dryRun=true', post), 200);
  const exits = await Promise.all([api, ...workers.slice(1), joined].map((daemon) => daemon.stop('SIGTERM')));
  t.same(exits, [0, 0, 0, 0], 'every process outlived the outages');
});
