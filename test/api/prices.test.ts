import t from 'tap';
import { vBucketOf } from '../../src/catalog/vbucket.js';
import { damageBlockOf, skusInOneBlock } from '../support/faults.js';
import { manyPrices, startReprice } from '../support/harness.js';

const csv = { 'content-type': 'text/csv' };
const web = (sku: string, fields = {}) => ({ channel: 'web', sku, ...fields });

t.test('an absent field keeps its value, null clears it, and text shows as typed', async (t) => {
  const reprice = await startReprice(t);
  const inputs = { cost: '4.125', brand: 'MAVİ', categories: ['Kadın > Giyim'], tags: ['New', 'Sale'] };
  await reprice.addPrices([{ channel: ' WEB ', sku: ' a/b 价格 ', basePrice: 10, ...inputs }]);
  await reprice.ok('POST', '/v1/prices', [web('a/b 价格', { basePrice: '12.5' })]);
  t.has(await reprice.price('a/b 价格', 'Web'), { basePrice: '12.50', price: '12.50', ...inputs });
  await reprice.ok('POST', '/v1/prices', [web('a/b 价格', { cost: null, brand: null, tags: null })]);
  const { cost, brand, categories, tags } = await reprice.price('a/b 价格');
  t.strictSame(
    { cost, brand, categories, tags },
    { cost: null, brand: null, categories: inputs.categories, tags: [] },
  );
});

t.test('new and changed prices are priced by the current rulebook, and found by later jobs', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addSetting({ type: 'markup', percent: 50, scope: { brand: 'Acme' } });
  await reprice.addPrices([{ sku: 'A', basePrice: 10, brand: 'Zeta' }]);
  await reprice.ok('POST', '/v1/prices', [web('A', { brand: 'acme' })]);
  t.equal((await reprice.price('A')).price, '15.00');
  t.equal(
    (await reprice.addSetting({ type: 'tax', percent: 10, scope: { brand: 'Zeta' } })).job.prices.total,
    0,
  );
  await reprice.addSetting({ type: 'tax', percent: 20, scope: { brand: 'Acme' } });
  t.equal((await reprice.price('A')).price, '18.00');
});

t.test('changes of one price apply in order, and repeats are counted', async (t) => {
  const reprice = await startReprice(t);
  const reply = await reprice.ok('POST', '/v1/prices', [
    web('A', { basePrice: 1, baseCurrency: 'EUR', brand: 'Gone' }),
    web('A', { deleted: true }),
    web('A', { cost: 1 }),
    web('A', { basePrice: 300, baseCurrency: 'USD' }),
  ]);
  t.has(reply, { accepted: 3, rejected: 1, repeatedKeys: 3 });
  t.same(reply.errors, [{ row: 3, reason: 'A new price needs basePrice and baseCurrency' }]);
  t.has(await reprice.price('A'), { price: '300.00', currency: 'USD', brand: null });
});

t.test('duplicates, a late lower version and a change after a later removal do no harm', async (t) => {
  const reprice = await startReprice(t);
  const send = (sku: string, fields: object) => reprice.ok('POST', '/v1/prices', [web(sku, fields)]);
  const price = (basePrice: number, version: number) => ({ basePrice, baseCurrency: 'EUR', version });
  await send('A', price(10, 5));
  t.has(await send('A', price(11, 5)), { accepted: 1, ignored: 1 });
  t.has(await send('A', price(12, 4)), { accepted: 1, ignored: 1 });
  t.equal((await reprice.price('A')).price, '10.00');
  for (const sku of ['A', 'never-stored']) {
    await send(sku, { deleted: true, version: 9 });
    await send(sku, price(13, 8));
    t.equal((await reprice.call('GET', `/v1/prices/web/${sku}`)).status, 404);
  }
  await send('A', price(14, 10));
  t.equal((await reprice.price('A')).price, '14.00');
});

t.test('one bad change among 50,000 is rejected alone, listed, corrected and sent again', async (t) => {
  const reprice = await startReprice(t);
  const changes = manyPrices(50_000, (i) => ({ channel: 'web', baseCurrency: i === 31_337 ? 'EUX' : 'EUR' }));
  t.match(await reprice.ok('POST', '/v1/prices', changes), {
    accepted: 49_999,
    errors: [{ row: 31_338, reason: /EUX/ }],
  });
  const { items } = await reprice.ok('GET', '/v1/rejected-changes');
  t.match(items, [{ channel: 'web', sku: 'S31337', reason: /EUX/ }]);
  await reprice.addPrices([{ sku: items[0].sku, basePrice: 100 }]);
  t.same((await reprice.ok('GET', '/v1/channels')).items, [{ name: 'web', prices: 50_000 }]);
});

t.test('the guard rejects a row that moves a base price too far or changes its currency', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(5));
  const changes = [
    { basePrice: 400 },
    { basePrice: 400.01 },
    { basePrice: 24.99 },
    { basePrice: 0 },
    { baseCurrency: 'USD' },
  ].map((fields, i) => web(`S${i}`, fields));
  const { errors } = await reprice.ok('POST', '/v1/prices', changes);
  t.same(
    errors.map(({ row }) => row),
    [2, 3, 4, 5],
  );
  t.match(errors[0].reason, /100\.00 to 400\.01.*confirm=true/);
  t.equal((await reprice.price('S1')).price, '100.00');
  t.equal((await reprice.ok('POST', '/v1/prices?confirm=true', changes)).rejected, 0);
  t.equal((await reprice.price('S1')).price, '400.01');
});

t.test('a dry run reports what would happen and leaves no trace', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(2));
  const changes = [
    web('S0', { basePrice: 110 }),
    web('S1', { basePrice: 1 }),
    { channel: 'new', sku: 'N', basePrice: 1, baseCurrency: 'EUR', brand: 'B' },
  ];
  t.match(await reprice.ok('POST', '/v1/prices?dryRun=true', changes), {
    accepted: 2,
    errors: [{ row: 2 }],
    dryRun: true,
  });
  t.equal((await reprice.price('S0')).price, '100.00');
  t.same(await reprice.engine.catalog.channels.list(), ['web']);
  t.same((await reprice.ok('GET', '/v1/rejected-changes')).items, []);
});

t.test('a full sync removes what it does not name, within the guard', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices([...manyPrices(20), { channel: 'other', sku: 'S19', basePrice: 1 }]);
  const file = (count: number) =>
    `sku,price\nS0,\n${manyPrices(count)
      .slice(1)
      .map(({ sku }) => `${sku},101\n`)
      .join('')}`;
  const sync = (count: number, more = '') =>
    reprice.call('POST', `/v1/prices?replace=true&channel=WEB${more}`, file(count), csv);
  t.match(await sync(17), { status: 409, body: { code: 'guard', impact: { removed: 3, total: 20 } } });
  t.equal((await reprice.price('S1')).price, '100.00');
  t.has((await sync(18)).body, { accepted: 17, rejected: 1, removed: 2 });
  t.equal((await reprice.price('S0')).price, '100.00', 'the rejected row still names its price');
  t.equal((await sync(2, '&confirm=true')).body.removed, 16);
  t.same((await reprice.ok('GET', '/v1/channels')).items, [
    { name: 'other', prices: 1 },
    { name: 'web', prices: 2 },
  ]);
  t.match(await reprice.call('POST', '/v1/prices?replace=true', []), {
    status: 400,
    body: { detail: /channel/ },
  });
});

t.test('a sync with a row that names no price removes nothing unconfirmed', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(20));
  const cutOff = manyPrices(20)
    .map((price) => JSON.stringify(price))
    .join('\n')
    .slice(0, -25);
  const reply = await reprice.call('POST', '/v1/prices?replace=true&channel=web', cutOff, {
    'content-type': 'application/x-ndjson',
  });
  t.match(reply, { status: 409, body: { detail: /row 20, which cannot be read/ } });
  t.equal((await reprice.price('S19')).price, '100.00');
});

t.test('a row that a stray separator shifted is rejected, and a sync keeps its price', async (t) => {
  const reprice = await startReprice(t);
  const post = (query: string, file: string) =>
    reprice.call('POST', `/v1/prices?channel=web&baseCurrency=EUR${query}`, file, csv);
  const shifted = await post('', 'sku,price,cost,tags\nA,10.00,5.00,\nTV,1,299.00,800.00,');
  t.match(shifted.body, { accepted: 1, errors: [{ row: 3, reason: /4 cells and the row has 5/ }] });
  t.has((await post('', 'sku,price\nA,10,,\nB,20,,\n')).body, { accepted: 2 }, 'every row is padded alike');

  await reprice.addPrices(manyPrices(20));
  const rows = ['A', 'B', ...manyPrices(20).map(({ sku }) => sku)].map(
    (sku) => `${sku === 'S5' ? 'Acme, Inc' : 'Acme'},${sku},30`,
  );
  t.equal((await post('&replace=true', `brand,sku,price\n${rows.join('\n')}`)).status, 409);
  t.equal((await reprice.price('S5')).price, '100.00');
});

t.test('a removal or a sync sent again under its Idempotency-Key leaves later prices alone', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(2));
  const remove = () =>
    reprice.call('DELETE', '/v1/prices/web/S1', undefined, { 'idempotency-key': 'removal' });
  const sync = () =>
    reprice.call('POST', '/v1/prices?replace=true&channel=web', [web('S0')], { 'idempotency-key': 'sync' });
  t.same([(await remove()).status, (await remove()).status, (await sync()).status], [204, 204, 200]);
  await reprice.addPrices(manyPrices(5));
  t.same([(await remove()).status, (await sync()).status], [204, 200]);
  t.same(await reprice.ok('GET', '/v1/channels?limit=1'), {
    items: [{ name: 'web', prices: 5 }],
    next: null,
  });
});

t.test('a file that turns out broken applies none of its rows', async (t) => {
  const reprice = await startReprice(t);
  const rows = manyPrices(9000)
    .map(({ sku }) => `web,${sku},1,EUR\n`)
    .join('');
  const reply = await reprice.call(
    'POST',
    '/v1/prices',
    `channel,sku,price,currency\n${rows}web,"open,1,EUR\n`,
    csv,
  );
  t.match(reply, { status: 400, body: { detail: /quot/ } });
  t.same((await reprice.ok('GET', '/v1/prices')).items, []);
});

t.test('a request with too many channels is refused whole, and uses up none', async (t) => {
  const reprice = await startReprice(t);
  const changes = manyPrices(1001, (i) => ({ channel: `c${i}`, baseCurrency: 'EUR' }));
  t.match(await reprice.call('POST', '/v1/prices', changes), {
    status: 413,
    body: { detail: /1,000 channels/ },
  });
  t.equal((await reprice.ok('POST', '/v1/prices', [{ channel: 'typo', sku: 'A', cost: 1 }])).rejected, 1);
  t.same(await reprice.engine.catalog.channels.list(), []);
});

t.test('a request sent again under its Idempotency-Key is not applied again', async (t) => {
  const reprice = await startReprice(t);
  const post = (basePrice: number) =>
    reprice.call('POST', '/v1/prices', [web('A', { basePrice, baseCurrency: 'EUR' })], {
      'idempotency-key': 'k',
    });
  await post(10);
  await reprice.addPrices([{ sku: 'A', basePrice: 20 }]);
  t.match(await post(10), { status: 200, body: { accepted: 1 } });
  t.equal((await reprice.price('A')).price, '20.00');
  t.equal((await post(11)).status, 422);
});

t.test('lists, counts and exports filter by scope and leave removed prices out', async (t) => {
  const reprice = await startReprice(t);
  const skus = [...skusInOneBlock(120), 'X', 'Y'];
  await reprice.addPrices(skus.map((sku, i) => ({ sku, basePrice: 1 + i, brand: i % 2 ? 'Odd' : 'Even' })));
  t.equal((await reprice.call('DELETE', '/v1/prices/web/X')).status, 204);
  t.equal((await reprice.call('DELETE', '/v1/prices/web/X')).status, 404);
  t.same(await reprice.ok('GET', '/v1/prices/counts'), { 7: 120, [vBucketOf('web', 'Y')]: 1 });
  t.same(await reprice.ok('GET', '/v1/prices/counts?brand=even'), { 7: 60 });

  const listed: string[] = [];
  for (let next = ''; next !== null; ) {
    const page = await reprice.ok('GET', `/v1/prices?brand=odd&limit=25${next && `&cursor=${next}`}`);
    listed.push(...page.items.map(({ sku }) => sku));
    next = page.next;
  }
  t.same(listed.toSorted(), skus.filter((_, i) => i % 2).sort());

  const exported = await reprice.ok('GET', '/v1/prices/export?format=csv');
  t.has(await reprice.ok('POST', '/v1/prices', exported, csv), { accepted: 121, rejected: 0 });
  t.equal(await reprice.ok('GET', '/v1/prices/export'), exported);
  t.equal(
    (await reprice.ok('GET', '/v1/prices/export?format=ndjson&sku=Y&sku=X')).trim().split('\n').length,
    1,
  );
  t.equal((await reprice.call('GET', '/v1/prices?cursor=nonsense')).status, 400);
});

t.test('a damaged block is never read as prices, and only its own changes are rejected', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(2));
  await damageBlockOf(reprice.engine, 'S0');
  const named = new RegExp(`channel "web" in vBucket ${vBucketOf('web', 'S0')} is damaged`);
  t.match(await reprice.call('GET', '/v1/prices/web/S0'), {
    status: 500,
    body: { code: 'damaged', detail: named },
  });
  const reply = await reprice.ok('POST', '/v1/prices', [
    web('S0', { basePrice: 90 }),
    web('S1', { basePrice: 90 }),
  ]);
  t.match(reply, { accepted: 1, errors: [{ row: 1, reason: named }] });
});
