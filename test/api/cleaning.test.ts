import t, { type Test } from 'tap';
import { WHOLE_PRICES } from '../../src/catalog/stored-block.js';
import { vBucketOf } from '../../src/catalog/vbucket.js';
import { cleanHistory } from '../../src/cleaning/clean-history.js';
import { cleanJobs } from '../../src/cleaning/clean-jobs.js';
import { DAY, HOUR } from '../../src/clock.js';
import { sum } from '../../src/collections.js';
import { Sweep } from '../../src/jobs/sweep.js';
import type { Store } from '../../src/ports.js';
import { waitFor } from '../../src/storage/documents.js';
import { openTestBackend } from '../support/backend.js';
import { openShop, PRICING_ROLES, percentOff, type Shop } from '../support/campaigns.js';
import { startReprice } from '../support/harness.js';

const BLOCK = { channel: 'web', vBucket: vBucketOf('web', 'A') };

/** Enough prices in the block of A for each recalculation to fill a history segment. */
const NEIGHBOURS: { sku: string; basePrice: string }[] = [];
for (let i = 0; NEIGHBOURS.length < 600; i++) {
  if (vBucketOf('web', `N${i}`) === BLOCK.vBucket)
    NEIGHBOURS.push({ sku: `N${i}`, basePrice: String(i + 1) });
}

/** A shop whose cleaning and sweeping the test runs, over a store that notes the keys that pass. */
async function watchedShop(t: Test) {
  const backend = await openTestBackend(t);
  const real = backend.store;
  const written = new Set<string>();
  const watch = { beforeRead: async (_keys: readonly string[]) => {} };
  const store: Store = {
    async get(keys) {
      await watch.beforeRead(keys);
      return real.get(keys);
    },
    write(writes) {
      for (const write of writes) for (const { key } of [write, ...(write.attach ?? [])]) written.add(key);
      return real.write(writes);
    },
    remove: (keys) => real.remove(keys),
    nextWrite: () => real.nextWrite(),
  };
  const shop = await openShop(t, { roles: PRICING_ROLES, backend: { ...backend, store } });
  const clean = async () => {
    await new Sweep(shop.engine).run();
    await cleanJobs(shop.engine);
    await cleanHistory(shop.engine);
  };
  await clean();
  return {
    ...shop,
    watch,
    clean,
    async bytesUnder(prefix: string) {
      const found = await real.get([...written].filter((key) => key.startsWith(prefix)));
      return sum(found.map((document) => document?.value.length ?? 0));
    },
    block: async () => (await shop.engine.catalog.load([BLOCK], WHOLE_PRICES))[0],
  };
}

async function moveEveryPrice(shop: Shop, times: number, every: number) {
  for (let i = 0; i < times; i++) {
    shop.clock.advance(every);
    await shop.change('PUT', '/v1/price-setting-sets/s?confirm=true', [
      { type: 'markup', scope: {}, percent: 1 + ((shop.clock.now() / HOUR) % 7) + (i % 2) / 2 },
    ]);
  }
}

t.test('the cleaner removes a job 7 days after it has completed, and its revision stays', async (t) => {
  const shop = await openShop(t);
  const old = await shop.addSetting({ type: 'markup', percent: '10' });
  await shop.passDays(2);
  const recent = await shop.addSetting({ type: 'tax', percent: '10' });
  await new Sweep(shop.engine).run();
  await shop.stopWorkers();
  shop.clock.advance(6 * DAY);
  await shop.startWorkers();
  await waitFor(shop.engine.store, async () =>
    (await shop.call('GET', `/v1/jobs/${old.job.id}`)).status === 404 ? true : undefined,
  );
  t.same((await shop.ok('GET', '/v1/jobs')).items, [recent.job]);
  t.equal((await shop.summaries()).length, 2);
  await shop.change('POST', `/v1/jobs/${old.job.id}/revert`);
  t.equal((await shop.price('A')).price, '110.00');
});

t.test('an unfinished job is kept while later ones go, and goes 7 days after its own end', async (t) => {
  const shop = await watchedShop(t);
  await shop.stopWorkers();
  const { job } = await shop.ok('POST', '/v1/recalculations', { scope: {} });
  await shop.ok('POST', `/v1/jobs/${job.id}/pause`);
  await shop.startWorkers();
  await shop.addSetting({ type: 'tax', percent: '10' });
  const statusesAfter = async (days: number) => {
    shop.clock.advance(days * DAY);
    await shop.clean();
    return (await shop.ok('GET', '/v1/jobs')).items.map(({ status }: { status: string }) => status);
  };
  t.same(await statusesAfter(8), ['paused']);
  await shop.change('POST', `/v1/jobs/${job.id}/resume`);
  await statusesAfter(6);
  t.equal((await shop.ok('GET', `/v1/jobs/${job.id}`)).status, 'completed');
  t.same(await statusesAfter(2), []);
  t.equal(await shop.bytesUnder('job/'), 0);
});

t.test('the bytes of blocks and jobs level off under constant changes', async (t) => {
  const shop = await watchedShop(t);
  await shop.addPrices(NEIGHBOURS);
  const sizes: number[] = [];
  for (let month = 0; month < 8; month++) {
    await moveEveryPrice(shop, 10, 3 * DAY);
    await shop.clean();
    sizes.push((await shop.bytesUnder('block/')) + (await shop.bytesUnder('job/')));
  }
  const firstGrowth = sizes[1] - sizes[0];
  t.ok(firstGrowth > 10_000, `it grows at first: ${sizes}`);
  t.ok(sizes[7] - sizes[3] < firstGrowth / 4, 'and stops after 90 days');

  shop.clock.advance(91 * DAY);
  await shop.clean();
  const { info, head } = await shop.block();
  t.same([info.history, head.recentHistory], [[], []]);
});

t.test('merging keeps a head small, and changes no price, stamp or history', async (t) => {
  const shop = await watchedShop(t);
  await shop.addPrices(NEIGHBOURS);
  await shop.addSetting(percentOff(10));
  await moveEveryPrice(shop, 80, HOUR);
  const before = { block: await shop.block(), history: await shop.history() };
  t.ok(before.block.info.history.length > 32);
  const bytes = await shop.bytesUnder('block/');

  // Two cleaners at once, between a reader's look at the head and at the segments.
  shop.clock.advance(DAY);
  const other = await startReprice(t, { backend: shop.backend, clock: shop.clock, roles: [] });
  shop.watch.beforeRead = async (keys) => {
    if (!keys.includes(before.block.segmentKey(before.block.info.history[0].id))) return;
    shop.watch.beforeRead = async () => {};
    await Promise.all([cleanHistory(shop.engine), cleanHistory(other.engine)]);
  };
  t.same(await shop.history(), before.history);
  const after = await shop.block();
  t.ok(after.info.history.length <= 4);
  t.equal(after.info.seq, before.block.info.seq + 1);
  t.equal(after.info.stamp, before.block.info.stamp);
  t.same(after.results(), before.block.results());
  t.ok((await shop.bytesUnder('block/')) < bytes, 'the merged segments are gone');
});

t.test('a pass gives way to a job, goes on where it stopped, and is not repeated that day', async (t) => {
  const shop = await watchedShop(t);
  const blocksReadBy = async (stopAfter = Number.POSITIVE_INFINITY) => {
    const { engine } = await startReprice(t, { backend: shop.backend, clock: shop.clock, roles: [] });
    const stopping = new AbortController();
    let blocks = 0;
    shop.watch.beforeRead = async (keys) => {
      blocks += keys.filter((key) => key.startsWith('block/')).length;
      if (blocks >= stopAfter) stopping.abort();
    };
    await cleanHistory(engine, stopping.signal);
    return blocks;
  };
  await shop.startWorkers(['price-setting-listener']);
  const { job } = await shop.ok('POST', '/v1/recalculations', { scope: {} });
  const tasksOnBus = (count: number) =>
    waitFor(
      shop.engine.store,
      async () => (await shop.engine.bus.lag('tasks', 'task-worker')) === count || undefined,
    );
  await tasksOnBus(1);
  shop.clock.advance(DAY);
  t.equal(await blocksReadBy(), 0);

  await shop.startWorkers();
  await shop.waitForJob(job.id);
  await tasksOnBus(0);
  t.equal(await blocksReadBy(1), 128);
  t.equal(await blocksReadBy(), 1024 - 128);
  t.equal(await blocksReadBy(), 0);
});
