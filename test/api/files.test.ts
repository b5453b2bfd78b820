import t from 'tap';
import { startReprice } from '../support/harness.js';

const CSV = { 'content-type': 'text/csv' };
const PRICES = [
  { sku: '=1+1', basePrice: '1.234', cost: '0.5', brand: "'@home", tags: ['a,b', 'c\\'], version: 4 },
  { sku: '007', basePrice: '1.5', baseCurrency: 'KWD', categories: ['Say "hi"/two\r\nlines', '-x'] },
  { channel: '+价格', sku: 'é', basePrice: '0', baseCurrency: 'JPY' },
];

for (const [format, type] of [
  ['csv', 'text/csv'],
  ['ndjson', 'application/x-ndjson'],
]) {
  t.test(`an export as ${format} fills an empty installation with the same prices`, async (t) => {
    const [from, to] = [await startReprice(t), await startReprice(t)];
    await from.addPrices(PRICES);
    const file = await from.ok('GET', `/v1/prices/export?format=${format}`);
    for (const reprice of [from, to]) {
      t.match(await reprice.ok('POST', '/v1/prices', file, { 'content-type': type }), {
        accepted: 3,
        rejected: 0,
      });
      t.hasStrict(await reprice.price('=1+1'), { ...PRICES[0], cost: '0.50' });
      const again = await reprice.ok('GET', `/v1/prices/export?format=${format}`);
      t.same(again.split('\n').sort(), file.split('\n').sort());
    }
  });
}

t.test('a file that turns out ambiguous at its end changes nothing', async (t) => {
  const { call, ok } = await startReprice(t);
  const file = `sku,price\n${Array.from({ length: 30_000 }, (_, at) => `S${at},1\n`).join('')}X,1.234\n`;
  const reply = await call('POST', '/v1/prices?channel=web&baseCurrency=EUR', file, CSV);
  t.match(reply, { status: 400, body: { code: 'invalid_file', detail: /row 30002.*decimal/ } });
  t.same((await ok('GET', '/v1/prices')).items, []);
});

t.test('inspecting a file shows its columns', async (t) => {
  const { ok } = await startReprice(t);
  t.strictSame(
    await ok('POST', '/v1/prices/inspect?channel=web&map=sku:Nr', 'Nr;Price;Note\n1;2,5;x\n', CSV),
    {
      format: 'csv',
      headers: ['Nr', 'Price', 'Note'],
      rows: [['1', '2,5', 'x']],
      mapping: { sku: 'Nr', basePrice: 'Price' },
      ignoredColumns: ['Note'],
    },
  );
});

t.test('a batch or a set of settings may be sent as CSV', async (t) => {
  const { call, ok, addPrices, waitForJob, price } = await startReprice(t);
  await addPrices([{ sku: 'A', basePrice: '100', brand: 'Acme' }]);
  const keyed = { ...CSV, 'idempotency-key': 'one' };
  const batch = await ok('POST', '/v1/price-settings/batch', 'type,percent\ntax,10\n', keyed);
  t.match(await call('POST', '/v1/price-settings/batch', 'type,percent\ntax,20\n', keyed), { status: 422 });
  const set = await ok(
    'PUT',
    '/v1/price-setting-sets/sale?decimal=comma',
    'type;brand;percent\ndiscount;Acme;12,500\n',
    CSV,
  );
  await Promise.all([waitForJob(batch.job.id), waitForJob(set.job.id)]);
  t.equal((await price('A')).price, '96.25');
});
