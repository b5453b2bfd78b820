import { randomUUID } from 'node:crypto';
import t, { type Test } from 'tap';
import { Documents } from '../../src/backends/cluster/couchbase/documents.js';
import { createSearchClient } from '../../src/backends/cluster/search/client.js';
import type { Server } from '../../src/projections/sources.js';
import { openProjection } from '../../workers/projector.js';
import { scratchFolder, startServe } from '../cli/run-command.js';
import { openTestBackend } from '../support/backend.js';
import { gate, project, reaches } from '../support/copy.js';
import { manyPrices, startReprice } from '../support/harness.js';
import { startReceiver } from '../support/webhook-receiver.js';
import { configOf, type Env, newInstallation, openEmptyCluster } from './installation.js';
import { startDaemon, until } from './processes.js';
import { readTopic } from './raw-kafka.js';

/** Reads a price's document as another system would. */
function readerOf(t: Test, server: Server, env: Env): (key: string) => Promise<any> {
  const config = configOf(env);
  if (server === 'couchbase') {
    const documents = new Documents(config);
    t.teardown(() => documents.close());
    return async (key) => {
      const found = await documents.get(key);
      return found && JSON.parse(found.content.bytes.toString());
    };
  }
  const client = createSearchClient(config);
  t.teardown(async () => {
    await client.indices.delete({ index: `${config.prefix}.prices.data` });
    await client.close();
  });
  return async (id) =>
    (await client.get({ index: `${config.prefix}.prices`, id }, { ignore: [404] }))._source;
}

async function publishTo(t: Test, kind: Server, env: Env) {
  // Couchbase keys have no prefix, so each test has a channel of its own.
  const channel = randomUUID();
  const reprice = await startReprice(t, { backend: await openTestBackend(t) });
  await reprice.addPrices(manyPrices(100, () => ({ channel })));
  const projection = await openProjection(reprice.engine, { kind, config: configOf(env) }, []);
  await project(t, reprice, projection);
  const caughtUp = () => reaches(reprice, 'current', { name: kind, step: 10 });
  await caughtUp();
  await reprice.addPrices([
    { channel, sku: 'S1', basePrice: '101' },
    { channel, sku: 'S2', deleted: true },
  ]);
  t.match(await caughtUp(), { sent: 102, setAside: 0 });
  return { channel, reprice, projection, caughtUp };
}

for (const kind of ['couchbase', 'elasticsearch'] as const) {
  t.test(`${kind} has a document for each price, which a late write cannot take back`, async (t) => {
    const env = newInstallation();
    const read = readerOf(t, kind, env);
    const { channel, reprice, projection, caughtUp } = await publishTo(t, kind, env);
    const current = await read(`${channel}::S1`);
    t.match(current, await reprice.price('S1', channel));
    t.equal(await read(`${channel}::S2`), undefined);

    const context = { signal: new AbortController().signal, batchId: '', generation: current.generation };
    await projection.handle([{ ...current, price: '100.00', seq: 1 }], context);
    await projection.handle([{ channel, sku: 'S1', version: null, deleted: true, seq: 1 }], context);
    t.same(await read(`${channel}::S1`), current);

    await projection.handle([{ ...current, price: '7.00', seq: 99 }], context);
    t.match(await read(`${channel}::S1`), { price: '7.00' });
    await reprice.ok('POST', `/v1/projections/${kind}/rebuild`);
    await caughtUp();
    t.match(
      await read(`${channel}::S1`),
      { price: '101.00' },
      'a rebuild overwrites what a restore left ahead',
    );
  });
}

t.test('the topic has a record for each change, keyed by its price', async (t) => {
  const env = newInstallation();
  const { channel } = await publishTo(t, 'kafka', env);
  const records = await readTopic(env, 'prices', 102);
  const last = new Map(records.map(({ key, value }) => [String(key), JSON.parse(String(value))]));
  t.same([records.length, last.size], [102, 100]);
  t.match(last.get(`${channel}::S1`), { price: '101.00', seq: 2 });
  t.match(last.get(`${channel}::S2`), { deleted: true });
});

t.test('the embedded back end publishes to all three servers', async (t) => {
  const env = { ...newInstallation(), REPRICE_PUBLISH_TO: 'kafka,couchbase,elasticsearch' };
  const readers = [readerOf(t, 'couchbase', env), readerOf(t, 'elasticsearch', env)];
  const flags = Object.entries(env).map(
    ([name, value]) => `--${name.slice('REPRICE_'.length).toLowerCase().replaceAll('_', '-')}=${value}`,
  );
  const { url, child, closed } = await startServe(t, scratchFolder(t), ['--threads', '1', ...flags]);
  const channel = randomUUID();
  const body = JSON.stringify([{ channel, sku: 'A', basePrice: '5', baseCurrency: 'EUR' }]);
  await fetch(`${url}/v1/prices`, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
  await until(async () => {
    const { items }: any = await (await fetch(`${url}/v1/projections`)).json();
    return items.filter(({ sent }: any) => sent === 1).length === 3;
  });
  for (const read of readers) t.match(await read(`${channel}::A`), { price: '5.00' });
  t.equal(String((await readTopic(env, 'prices', 1))[0].key), `${channel}::A`);
  child.kill('SIGTERM');
  t.equal((await closed)[0], 0);
});

t.test("another worker takes over a projection's work after kill -9", async (t) => {
  const env = newInstallation();
  const backend = await openEmptyCluster(env);
  t.teardown(() => backend.close());
  const reprice = await startReprice(t, { backend });
  await reprice.addPrices(manyPrices(2500));
  const [receiver, held] = [await startReceiver(t), gate()];
  receiver.answer = () => (receiver.posts.length === 2 ? held.pass().then(() => 503) : 204);
  const secret = `whsec_${Buffer.alloc(32, 1).toString('base64')}`;
  const flags = ['--roles', 'sweeper', '--webhook', receiver.url, '--webhook-secret', secret];
  const first = await startDaemon(t, env, 'worker', ...flags);
  await held.reached;
  await first.stop('SIGKILL');
  held.open();

  await startDaemon(t, env, 'worker', ...flags);
  await receiver.until(() => receiver.copy.prices.size === 2500);
  t.equal(receiver.copy.takeSkus().length, 2500, 'no handled batch came again');
});
