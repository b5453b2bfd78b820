import t from 'tap';
import { vBucketOf } from '../../src/catalog/vbucket.js';
import { Copy, gate, project, reaches, until } from '../support/copy.js';
import { manyPrices, startReprice } from '../support/harness.js';

t.test('a new projection gets the whole catalogue, in batches that span blocks', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(500));
  const copy = new Copy();
  await project(t, reprice, copy.projection({ batchSize: 100 }));
  t.match(await reaches(reprice, 'current'), { lag: 0, sent: 500, etaSeconds: 0, error: null, processes: 1 });
  t.equal(copy.prices.size, 500);
  t.equal(Math.max(...copy.batches.map((batch) => batch.length)), 100);
  t.ok(copy.batches.length <= 6);
  const [first] = copy.batches[0];
  t.strictSame(first, { ...(await reprice.price(first.sku)), seq: 1 });
});

t.test('a block larger than a batch is sent in several', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(
    manyPrices(30_000)
      .filter(({ sku }) => vBucketOf('web', sku) === 7)
      .slice(0, 10),
  );
  const copy = new Copy();
  await project(t, reprice, copy.projection({ batchSize: 4 }));
  await reaches(reprice, 'current');
  t.same(
    copy.batches.map((batch) => batch.length),
    [4, 4, 2],
  );
});

t.test('changed prices and removals are sent, and unchanged prices are not', async (t) => {
  const reprice = await startReprice(t);
  const copy = new Copy();
  await project(t, reprice, copy.projection());
  const prices = manyPrices(300, (i) => ({ brand: i < 3 ? 'Acme' : 'Other' }));
  await reprice.addPrices(prices);
  await reaches(reprice, 'current');
  t.equal(copy.takeSkus().length, 300);

  await reprice.addPrices(prices);
  await reprice.change('POST', '/v1/recalculations', { scope: {} });
  await reaches(reprice, 'current');
  t.same(copy.takeSkus(), []);

  await reprice.addSetting({ type: 'discount', percent: '10', scope: { brand: ['Acme'] } });
  await reaches(reprice, 'current');
  t.same(copy.takeSkus(), ['S0', 'S1', 'S2']);
  t.equal(copy.prices.get('S1'), '90.00');

  await reprice.ok('DELETE', '/v1/prices/web/S9?version=4');
  await reaches(reprice, 'current');
  t.match(copy.batches, [[{ channel: 'web', sku: 'S9', deleted: true, version: 4 }]]);
  t.equal(copy.prices.size, 299);
});

t.test('a restart sends only what changed meanwhile, though its notices are gone', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(200));
  const copy = new Copy();
  const first = await project(t, reprice, copy.projection());
  await reaches(reprice, 'current');
  await first.stop();
  t.match(await reaches(reprice, 'stopped'), { processes: 0, etaSeconds: null });
  copy.takeSkus();

  await reprice.addPrices([
    { sku: 'S5', basePrice: '101' },
    { sku: 'N', channel: 'app', basePrice: '1' },
  ]);
  await (reprice.backend.bus as any).forget('notices');
  await project(t, reprice, copy.projection());
  await reaches(reprice, 'current');
  t.same(copy.takeSkus(), ['N', 'S5']);
  t.equal(copy.resets, 1);
});

t.test('a slow projection holds up neither jobs nor another projection, and shows its lag', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(200));
  const [slow, quick, held] = [new Copy(), new Copy(), gate()];
  slow.before = () => slow.calls > 2 && held.pass();
  await project(t, reprice, slow.projection({ batchSize: 20 }));
  await project(t, reprice, quick.projection({ name: 'quick' }));
  await held.reached;
  const { job } = await reprice.addSetting({ type: 'discount', percent: '10' });
  t.equal(job.status, 'completed');
  await reaches(reprice, 'current', { name: 'quick' });
  t.equal(quick.prices.get('S0'), '90.00');

  const read = () => reprice.ok('GET', '/v1/projections/copy');
  await until(reprice, async () => (await read()).notices === 0);
  reprice.clock.advance(1000);
  await until(reprice, async () => (await read()).pricesPerSecond > 0);
  const status = await read();
  const blocks = new Set(manyPrices(200).map(({ sku }) => vBucketOf('web', sku))).size;
  t.match(status, {
    state: 'behind',
    lag: blocks,
    sent: slow.prices.size,
    pricesPerSecond: slow.prices.size,
  });
  t.ok(status.etaSeconds > 3 && status.etaSeconds < 7, 'about 40 of 200 were sent in a second');

  held.open();
  await reaches(reprice, 'current');
  t.same(slow.prices, quick.prices);
});

t.test('a new version, or a request, resets the projection and sends everything again', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(50));
  const copy = new Copy();
  const first = await project(t, reprice, copy.projection());
  await reaches(reprice, 'current');
  await first.stop();

  await project(t, reprice, copy.projection({ version: '2' }));
  t.match(await reaches(reprice, 'current'), { version: '2', sent: 50 });
  t.same([copy.resets, copy.prices.size, copy.takeSkus().length], [2, 50, 100]);

  t.equal((await reprice.call('POST', '/v1/projections/copy/rebuild')).status, 202);
  await reaches(reprice, 'current');
  t.same([copy.resets, copy.prices.size, copy.takeSkus().length], [3, 50, 50]);
});

t.test('a rebuild in the middle of sending loses nothing', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(100));
  const [copy, held] = [new Copy(), gate()];
  copy.before = () => copy.calls === 3 && held.pass();
  await project(t, reprice, copy.projection({ batchSize: 10 }));
  await held.reached;
  await reprice.ok('POST', '/v1/projections/copy/rebuild');
  held.open();
  await reaches(reprice, 'current');
  t.same([copy.resets, copy.prices.size], [2, 100]);
});

t.test('while two versions run, only the one that started last sends', async (t) => {
  const reprice = await startReprice(t);
  const [old, next] = [new Copy(), new Copy()];
  await project(t, reprice, old.projection());
  await reaches(reprice, 'current');
  await project(t, reprice, next.projection({ version: '2' }));
  await reaches(reprice, 'current');
  await reprice.addPrices(manyPrices(100));
  t.match(await reaches(reprice, 'current', { step: 200 }), { processes: 1 });
  t.same([old.prices.size, next.prices.size], [0, 100]);
});

t.test('two processes share the work, and send each price once', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(400));
  await (reprice.backend.bus as any).forget('notices');
  const [copy, held] = [new Copy(), gate()];
  copy.before = () => copy.calls === 1 && held.pass();
  await project(t, reprice, copy.projection({ batchSize: 20 }));
  await held.reached;
  await project(t, reprice, copy.projection({ batchSize: 20 }));
  await until(reprice, () => copy.prices.size > 300);
  held.open();
  t.match(await reaches(reprice, 'current'), { processes: 2 });
  t.same([copy.resets, copy.prices.size, copy.takeSkus().length], [1, 400, 400]);
});

t.test('only a stopped projection can be forgotten, and an unknown one is not found', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(5));
  const copy = new Copy();
  const running = await project(t, reprice, copy.projection());
  await reaches(reprice, 'current');
  t.equal((await reprice.call('DELETE', '/v1/projections/copy')).status, 409);
  await running.stop();
  t.equal((await reprice.call('DELETE', '/v1/projections/copy')).status, 204);
  t.same(await reprice.ok('GET', '/v1/projections'), { items: [], next: null });
  t.match((await reprice.call('POST', '/v1/projections/copy/rebuild')).body, {
    status: 404,
    detail: /"copy"/,
  });

  await project(t, reprice, copy.projection());
  await reaches(reprice, 'current');
  t.equal(copy.takeSkus().length, 10);
});
