import t from 'tap';
import { shareOf, vBucketOf } from '../../src/catalog/vbucket.js';
import { HOUR } from '../../src/clock.js';
import { RepriceError } from '../../src/errors.js';
import { Copy, gate, project, reaches, until } from '../support/copy.js';
import { manyPrices, startReprice } from '../support/harness.js';
import { ManualClock } from '../support/manual-clock.js';

const ticking = { step: 100 };

function refuse(copy: Copy, refused: (price: any) => boolean) {
  copy.before = (prices) => {
    if (prices.some(refused)) throw new Error('No such product');
  };
}

t.test('an outage opens the breaker, sets nothing aside, and passes by itself', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(300));
  const copy = new Copy();
  refuse(copy, () => true);
  await project(t, reprice, copy.projection());
  const status = await reaches(reprice, 'failing', ticking);
  t.match(status, { error: 'No such product', setAside: 0, sent: 0, etaSeconds: null });
  t.ok(copy.calls <= 8, 'the batch is not halved');

  const calls = copy.calls;
  await reprice.addPrices([{ sku: 'S1', basePrice: '101' }]);
  await reprice.addPrices([{ sku: 'S1', basePrice: '102' }]);
  await until(reprice, async () => (await reprice.ok('GET', '/v1/projections/copy')).notices === 0);
  t.equal(copy.calls, calls, 'an open breaker lets nothing through, and notices do not pile up');

  refuse(copy, () => false);
  t.match(await reaches(reprice, 'current', ticking), { error: null, setAside: 0, sent: 300 });
  t.same([copy.takeSkus().length, copy.prices.get('S1')], [300, '102.00']);
});

t.test('an outage that begins while a batch is being halved sets nothing aside', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(64));
  const copy = new Copy();
  refuse(copy, ({ sku }) => sku === 'S7' || copy.batches.length > 0);
  await project(t, reprice, copy.projection());
  t.match(await reaches(reprice, 'failing', ticking), { setAside: 0 });
  t.equal(copy.batches.length, 1);
});

t.test('refused prices are set aside and named, and the rest go through', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(300));
  const copy = new Copy();
  refuse(copy, ({ sku, price }) => ['S7', 'S8'].includes(sku) && price === '100.00');
  await project(t, reprice, copy.projection());
  t.match(await reaches(reprice, 'current', ticking), { setAside: 2, sent: 298 });
  t.equal(copy.prices.size, 298);
  const setAside = async () => (await reprice.ok('GET', '/v1/projections/copy/set-aside')).items;
  t.same((await setAside()).map(({ channel, sku, reason }: any) => `${channel} ${sku} ${reason}`).sort(), [
    'web S7 No such product',
    'web S8 No such product',
  ]);

  await reprice.addPrices([{ sku: 'S7', basePrice: '101' }]);
  t.match(await reaches(reprice, 'current', ticking), { setAside: 1 }, 'a change is tried');
  t.equal(copy.prices.get('S7'), '101.00');

  refuse(copy, () => false);
  await reprice.ok('POST', '/v1/projections/copy/rebuild');
  await reaches(reprice, 'current');
  t.same([await setAside(), copy.prices.size], [[], 300], 'a rebuild tries all');
});

t.test('a refused price that changes alone is set aside too, and is tried again an hour later', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(3));
  const copy = new Copy();
  await project(t, reprice, copy.projection());
  await reaches(reprice, 'current');
  refuse(copy, ({ sku }) => sku === 'S1');
  await reprice.addPrices([{ sku: 'S1', basePrice: '101' }]);
  t.match(await reaches(reprice, 'current', ticking), { setAside: 1 });

  refuse(copy, () => false);
  reprice.clock.advance(HOUR);
  await until(reprice, async () => (await reprice.ok('GET', '/v1/projections/copy')).setAside === 0);
  t.equal(copy.prices.get('S1'), '101.00');
});

t.test('a handler that refuses more than can be set aside fails, and loses nothing', async (t) => {
  const reprice = await startReprice(t);
  const crowd = manyPrices(30_000).filter(({ sku }) => shareOf(vBucketOf('web', sku)) === 9);
  await reprice.addPrices([{ sku: 'good', basePrice: '1' }]);
  const copy = new Copy();
  refuse(copy, ({ sku }) => sku !== 'good');
  await project(t, reprice, copy.projection());
  await reaches(reprice, 'current');
  await reprice.addPrices(crowd.slice(0, 300));
  t.match(await reaches(reprice, 'failing', ticking), {
    error: /^Too many prices are refused.*No such product/,
  });

  refuse(copy, () => false);
  reprice.clock.advance(2 * HOUR);
  await until(reprice, () => copy.prices.size === 301, 1000);
});

t.test('a reset that fails is tried again before anything is sent', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(5));
  const copy = new Copy();
  let down = true;
  await project(t, reprice, copy.projection({ reset: () => down && Promise.reject(new Error('No table')) }));
  t.match(await reaches(reprice, 'failing'), { error: 'No table' });
  t.equal(copy.calls, 0);
  down = false;
  t.match(await reaches(reprice, 'current', ticking), { sent: 5 });
});

for (const ending of ['succeeds', 'fails']) {
  t.test(`newer values go out again after a stalled process delivers late and ${ending}`, async (t) => {
    const reprice = await startReprice(t);
    // Its clock stands still, as that of a frozen process does.
    const frozen = await startReprice(t, { backend: reprice.backend, roles: [], clock: new ManualClock() });
    await reprice.addPrices(manyPrices(2));
    const [copy, held] = [new Copy(), gate()];
    const late = copy.projection({
      async handle(prices) {
        if (copy.calls++ > 0) throw new RepriceError('unavailable', 'Cut off');
        await held.pass();
        copy.store(prices);
        if (ending === 'fails') throw new RepriceError('unavailable', 'Cut off');
      },
    });
    const stalled = await project(t, frozen, late);
    await held.reached;
    await project(t, reprice, copy.projection());
    await reprice.addPrices([
      { sku: 'S0', basePrice: '101' },
      { sku: 'S1', deleted: true },
    ]);
    await reaches(reprice, 'current', { step: 1000 });
    t.same([...copy.prices], [['S0', '101.00']]);

    held.open();
    await until(reprice, () => copy.prices.has('S1'));
    await stalled.stop();
    await reaches(reprice, 'current', { step: 1000 });
    t.same([...copy.prices], [['S0', '101.00']]);
  });
}

t.test('a call that ran out of time and still lands cannot leave an older value', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(1));
  const [copy, held] = [new Copy(), gate()];
  copy.before = () => copy.calls === 1 && held.pass();
  await project(t, reprice, copy.projection({ timeoutSeconds: 5 }));
  await held.reached;
  await reprice.addPrices([{ sku: 'S0', basePrice: '101' }]);
  await reaches(reprice, 'current', { step: 500 });
  copy.takeSkus();
  held.open();
  await until(reprice, () => copy.batches.length === 2);
  t.match(copy.batches, [[{ price: '100.00' }], [{ price: '101.00' }]]);
});

t.test('a checkpoint that cannot be written is not lost track of', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(50));
  const { store } = reprice.engine;
  const write = store.write.bind(store);
  const copy = new Copy();
  let down = false;
  store.write = (writes) =>
    down && /^projection\/copy\//.test(writes[0].key)
      ? Promise.reject(new RepriceError('unavailable', 'The store is down'))
      : write(writes);
  copy.before = () => {
    down = copy.calls === 1;
  };
  await project(t, reprice, copy.projection());
  t.match(await reaches(reprice, 'failing'), { error: 'The store is down', sent: 0 });
  down = false;
  t.match(await reaches(reprice, 'current', ticking), { sent: 50 });
});

t.test('a damaged block is named and stays due, and the others are sent', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(10));
  const { store } = reprice.engine;
  const key = `block/${vBucketOf('web', 'S3')}/0`;
  const [whole] = await store.get([key]);
  const [cas] = await store.write([{ key, value: Buffer.from('not a block'), cas: whole?.cas ?? null }]);
  const copy = new Copy();
  await project(t, reprice, copy.projection());
  const read = () => reprice.ok('GET', '/v1/projections/copy');
  await until(reprice, async () => (await read()).error && copy.prices.size === 9);
  t.match(await read(), { state: 'behind', error: /channel "web" in vBucket \d+/ });

  await store.write([{ key, value: whole?.value as Buffer, cas: cas ?? null }]);
  t.match(await reaches(reprice, 'current', { step: 500 }), { sent: 10 });
});
