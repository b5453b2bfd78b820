import t from 'tap';
import { manyPrices, startReprice } from '../support/harness.js';

const discount = (percent: number, scope = {}) => ({ type: 'discount', percent, scope });

t.test('a setting reprices its scope and nothing else', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(300, (i) => ({ brand: i % 3 === 0 ? 'Acme' : 'Zeta' })));
  const { setting, job } = await reprice.addSetting(discount(25, { brand: 'ACME' }));
  t.match(job, { type: 'PriceSetting', externalId: setting.id, revision: 1, status: 'completed' });
  t.same(job.prices, { total: 100, changed: 100 });
  t.match(await reprice.price('S0'), { price: '75.00', regularPrice: '100.00', revision: 1 });
  t.equal((await reprice.price('S1')).price, '100.00');
});

t.test('an edit covers the old scope and the new, and a removal undoes the setting', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices([
    { sku: 'A', basePrice: 100, categories: ['Shoes/Boots'] },
    { sku: 'B', basePrice: 100, tags: ['Summer'] },
  ]);
  const prices = async () => [(await reprice.price('A')).price, (await reprice.price('B')).price];
  const { setting } = await reprice.addSetting(discount(10, { category: 'shoes' }));
  t.same(await prices(), ['90.00', '100.00']);
  const edit = await reprice.change('PUT', `/v1/price-settings/${setting.id}`, {
    ...setting,
    scope: { tag: 'summer' },
  });
  t.same(edit.job.prices, { total: 2, changed: 2 });
  t.same(await prices(), ['100.00', '90.00']);
  await reprice.change('DELETE', `/v1/price-settings/${setting.id}`);
  t.same(await prices(), ['100.00', '100.00']);
  t.equal((await reprice.call('GET', `/v1/price-settings/${setting.id}`)).status, 404);
});

t.test('a batch is one revision with rising ids, and lists in pages', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(300));
  const batch = manyPrices(250).map(({ sku }, i) =>
    discount(1 + (i % 50), { sku, except: { brand: `b${i}` } }),
  );
  const { settings, job } = await reprice.change('POST', '/v1/price-settings/batch', batch);
  t.same(
    settings.map(({ id }) => id),
    batch.map((_, i) => i + 1),
  );
  t.match(job, { revision: 1, prices: { total: 250, changed: 250 } });
  const first = await reprice.ok('GET', '/v1/price-settings?limit=200');
  const second = await reprice.ok('GET', `/v1/price-settings?limit=200&cursor=${first.next}`);
  t.same([...first.items, ...second.items], settings);
  t.equal(second.next, null);
});

t.test('a set is replaced whole, and its unchanged settings keep their ids', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(3));
  const put = (settings: object[]) => reprice.change('PUT', '/v1/price-setting-sets/contract', settings);
  await put([discount(10, { sku: 'S0' }), discount(20, { sku: 'S1' })]);
  const { settings, job } = await put([discount(10, { sku: 'S0' }), discount(30, { sku: 'S2' })]);
  t.same(
    settings.map(({ id }) => id),
    [1, 3],
  );
  t.same(job.prices, { total: 2, changed: 2 });
  t.equal((await reprice.price('S1')).price, '100.00');
  t.same((await put([])).settings, []);
  t.equal((await reprice.price('S0')).price, '100.00');
});

t.test('the later of two tied settings of a set wins, also after they swap places', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(1));
  const taxes = [10, 20].map((percent) => ({ type: 'tax', percent, scope: {} }));
  await reprice.change('PUT', '/v1/price-setting-sets/taxes', taxes);
  t.equal((await reprice.price('S0')).price, '120.00');
  await reprice.change('PUT', '/v1/price-setting-sets/taxes', taxes.toReversed());
  t.equal((await reprice.price('S0')).price, '110.00');
});

t.test('concurrent changes each get a revision of their own', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(8));
  const added = await Promise.all(manyPrices(8).map(({ sku }) => reprice.addSetting(discount(10, { sku }))));
  t.same(added.map(({ job }) => job.revision).sort(), [1, 2, 3, 4, 5, 6, 7, 8]);
  t.same(
    (await reprice.ok('GET', '/v1/prices')).items.map(({ price }) => price),
    Array(8).fill('90.00'),
  );
});

t.test('an Idempotency-Key commits a change once, and serves no other request', async (t) => {
  const reprice = await startReprice(t);
  const post = (setting: object) =>
    reprice.call('POST', '/v1/price-settings', setting, { 'idempotency-key': 'k' });
  const [first, second] = await Promise.all([post(discount(10)), post(discount(10))]);
  t.equal(second.body.job.id, first.body.job.id);
  t.equal((await reprice.ok('GET', '/v1/price-settings')).items.length, 1);
  t.match(await post(discount(20)), { status: 422, body: { code: 'idempotency_key_reused' } });
});

t.test('bad input is refused with its cause, and stores nothing', async (t) => {
  const reprice = await startReprice(t);
  const json = { 'content-type': 'application/json' };
  const cases: [string, unknown, RegExp][] = [
    ['/v1/price-settings', discount(150), /percent.*100/],
    ['/v1/price-settings', discount(10, { brnad: 'Acme' }), /brnad/],
    ['/v1/price-settings', { type: 'currency', currency: 'EUX', scope: {} }, /EUX/],
    ['/v1/price-settings', { ...discount(10), colour: 'red' }, /colour/],
    ['/v1/price-settings', '{"type": "tax",', /not JSON/],
    ['/v1/price-settings?confrim=true', discount(10), /confrim/],
    ['/v1/price-settings/batch', [discount(10), discount(-1)], /2.*percent/],
    ['/v1/jobs/any/pause', { seconds: 5 }, /seconds.*takes no body/],
    ['/v1/recalculations', {}, /scope.*required/],
    ['/v1/recalculations', { scope: { brand: [] } }, /brand/],
  ];
  for (const [url, body, detail] of cases) {
    const reply = await reprice.call('POST', url, body, json);
    t.match(reply, { status: 400, body: { code: 'invalid_request', detail } }, String(detail));
    t.match(reply.headers['content-type'], 'application/problem+json');
  }
  t.equal((await reprice.ok('GET', '/health')).revision, 0);
});

t.test('the OpenAPI document comes from the schemas', async (t) => {
  const { paths } = await (await startReprice(t)).ok('GET', '/openapi.json');
  t.match(JSON.stringify(paths['/v1/price-settings'].post.requestBody), 'exchangeRate');
  t.ok(paths['/v1/jobs/{id}'].get.parameters.some(({ name }) => name === 'wait'));
});
