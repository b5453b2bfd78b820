import t, { type Test } from 'tap';
import { rebuildIndex } from '../../src/catalog/rebuild-index.js';
import { blockKey } from '../../src/catalog/stored-block.js';
import { vBucketOf } from '../../src/catalog/vbucket.js';
import { sum } from '../../src/collections.js';
import { spawnCommand } from '../cli/run-command.js';
import { manyPrices, startReprice } from '../support/harness.js';
import { newInstallation, openEmptyCluster } from './installation.js';
import { reprice, until } from './processes.js';

async function startWithPrices(t: Test) {
  const env: any = newInstallation();
  const cluster = await openEmptyCluster(env);
  t.teardown(() => cluster.close());
  const harness = await startReprice(t, { backend: cluster });
  await harness.addPrices(manyPrices(1500, (n) => ({ channel: n % 3 ? 'web' : 'app', brand: 'Nike' })));
  const generation = async () => (await cluster.index.generation())?.name ?? '';
  return {
    ...harness,
    env,
    cluster,
    generation,
    loseIndex: async () => cluster.search.indices.delete({ index: await generation() }),
    count: async (query = '') => sum(Object.values(await harness.ok('GET', `/v1/prices/counts${query}`))),
  };
}

await t.test(
  'a lost index makes jobs and changes wait, and setup fills a new one from the store',
  async (t) => {
    const { env, ok, call, addPrices, price, waitForJob, loseIndex, count } = await startWithPrices(t);
    await loseIndex();
    const markup = { type: 'markup', percent: '10', scope: { brand: 'Nike' } };
    const { job } = await ok('POST', '/v1/price-settings?confirm=true', markup);
    const added = addPrices([{ sku: 'LATE', basePrice: '50', brand: 'Nike' }]);
    t.match(await call('GET', '/v1/prices/counts'), { status: 503, body: { detail: /reprice setup/ } });
    t.match(await ok('GET', `/v1/jobs/${job.id}`), { status: 'pending' });

    t.match(await reprice(env, 'setup'), { index: { outcome: 'built' } });
    await added;
    t.match(await waitForJob(job.id), { status: 'completed', prices: { total: 1501 } });
    t.equal(await count('?brand=nike'), 1501);
    t.same([Number((await price('S1')).price), Number((await price('LATE')).price)], [110, 55]);
  },
);

await t.test('a rebuild under load loses no change, and drops the old index', async (t) => {
  const { env, engine, cluster, generation, addPrices, count } = await startWithPrices(t);
  const old = await generation();
  let rebuilding = true;
  const rebuilt = rebuildIndex(engine, cluster.index).finally(() => {
    rebuilding = false;
  });
  let rounds = 0;
  for (; rebuilding && rounds < 200; rounds++) {
    await addPrices([
      { sku: `S${3 * rounds + 1}`, brand: 'Puma' },
      { sku: `S${3 * rounds + 2}`, deleted: true },
      { channel: `new-${rounds % 4}`, sku: `N${rounds}`, basePrice: '1', brand: 'Adidas' },
    ]);
  }
  const { generation: fresh } = await rebuilt;
  t.not(fresh, old);
  t.same(Object.keys(await cluster.search.indices.get({ index: `${env.REPRICE_PREFIX}.*` })), [fresh]);
  const counts = await Promise.all(['', '?brand=nike', '?brand=puma', '?brand=adidas'].map(count));
  t.same(counts, [1500, 1500 - 2 * rounds, rounds, rounds]);
});

await t.test('a rebuild that is killed leaves an index that answers nothing, and is resumed', async (t) => {
  const { env, cluster, generation, call, count } = await startWithPrices(t);
  const old = await generation();
  const child = spawnCommand(['index', 'rebuild'], { env });
  const hasCheckpoint = async () => (await cluster.store.get([`index-rebuild/${await generation()}`]))[0];
  while (child.exitCode === null && !(await hasCheckpoint())) await cluster.store.nextWrite();
  child.kill('SIGKILL');
  await until(() => child.signalCode ?? child.exitCode !== null);
  const unfinished = await generation();
  t.not(unfinished, old);
  t.match(await call('GET', '/v1/prices/counts'), { status: 503 });

  t.same(await reprice(env, 'index', 'rebuild'), { generation: unfinished, outcome: 'resumed', skipped: [] });
  t.same([await count(), await count('?brand=nike')], [1500, 1500]);
});

await t.test('a damaged block is named, and is left out only on request', async (t) => {
  const { env, engine, cluster, count } = await startWithPrices(t);
  const vBucket = vBucketOf('web', 'S1');
  const [block] = await engine.catalog.load([{ channel: 'web', vBucket }], []);
  const key = blockKey(engine.catalog.channels.numberOf('web') ?? -1, vBucket);
  await cluster.couchbase.put(`${env.REPRICE_PREFIX}:${key}`, { bytes: Buffer.alloc(64), format: 0 });

  const naming = new RegExp(`\\b${vBucket}\\b`);
  await t.rejects(rebuildIndex(engine, cluster.index), { code: 'damaged', message: naming });
  t.match(await cluster.index.generation(), { complete: false });
  t.match(await rebuildIndex(engine, cluster.index, { skipDamaged: true }), { skipped: [naming] });
  t.equal(await count(), 1500 - block.info.live);
});
