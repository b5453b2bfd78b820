import assert from 'node:assert/strict';
import { Value } from '@sinclair/typebox/value';
import fc from 'fast-check';
import Papa from 'papaparse';
import t from 'tap';
import { ExplainedPrice } from '../../schemas/explanation.js';
import { Preview } from '../../schemas/preview.js';
import { previewChange } from '../../src/preview/preview.js';
import { parseProposal } from '../../src/preview/proposal.js';
import * as any from '../pricing/arbitraries.js';
import { manyPrices, startReprice } from '../support/harness.js';

const off = (percent, scope = {}) => ({ type: 'discount', scope, percent });
const markup = (percent, scope = {}) => ({ type: 'markup', scope, percent });

t.test('a preview counts each kind of change, and writes nothing', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices([
    { sku: 'rises', basePrice: 100, brand: 'up' },
    { sku: 'rises most', basePrice: 100, brand: 'up', tags: ['top'] },
    { sku: 'falls', basePrice: 100, cost: 50, brand: 'down' },
    { sku: 'under cost', basePrice: 100, cost: '50.01', brand: 'down' },
    { sku: 'floored', basePrice: 100, cost: 80, brand: 'down', tags: ['floor'] },
    { sku: 'lost', basePrice: 100 },
    { sku: 'gained', basePrice: 100 },
    { sku: 'same', basePrice: 0, brand: 'up' },
    { sku: 'outside', basePrice: 100 },
  ]);
  await reprice.addSetting({ type: 'floor', scope: { tag: 'floor' }, percent: 0 });
  const { setting } = await reprice.addSetting({ type: 'exclusion', scope: { sku: 'gained' } });
  const settings = [
    markup(10, { brand: 'up' }),
    markup(30, { tag: 'top' }),
    off(50, { brand: 'down' }),
    { ...setting, scope: { sku: 'lost' } },
    off(5, { brand: 'down' }),
    markup(5, { brand: 'nobody' }),
  ];
  const preview = await reprice.ok('POST', '/v1/previews', { settings });
  t.ok(Value.Check(Preview, preview));
  t.strictSame(preview.prices, {
    total: 8,
    checked: 8,
    changed: 7,
    rose: 2,
    fell: 3,
    reachedFloor: 1,
    underCost: 1,
    lostPrice: 1,
    gainedPrice: 1,
    changedCurrency: 0,
  });
  t.strictSame(
    preview.histogram.filter(({ count }) => count > 0),
    [
      { from: -50, to: -25, count: 2 },
      { from: -25, to: -10, count: 1 },
      { from: 5, to: 10, count: 1 },
      { from: 25, to: 50, count: 1 },
    ],
  );
  t.match(preview.largestRises, [
    {
      channel: 'web',
      sku: 'rises most',
      before: { price: '100.00' },
      after: { price: '130.00' },
      percent: 30,
    },
    { sku: 'rises', percent: 10 },
  ]);
  t.strictSame(
    preview.largestFalls.map(({ percent }) => percent),
    [-50, -50, -20],
  );
  t.strictSame(
    preview.warnings.map(({ code, index }) => [code, index]),
    [
      ['never_wins', 4],
      ['matches_nothing', 5],
    ],
  );
  t.equal((await reprice.engine.rulebooks.current()).revision, preview.revision);
  t.equal((await reprice.price('rises')).price, '100.00');
});

t.test('the difference is exactly what the job then does', async (t) => {
  const reprice = await startReprice(t);
  const prices = fc.sample(any.blocks, { seed: 5, numRuns: 12 }).flat(2);
  await reprice.addPrices(
    prices.map(({ removed: _removed, ...price }, i) => ({ ...price, sku: i < 20 ? price.sku : `S${i}` })),
  );
  const all = async () => (await reprice.ok('GET', '/v1/prices?limit=10000')).items;
  const outcome = ({ price, regularPrice, currency, status }) => [
    price ?? '',
    regularPrice ?? '',
    currency,
    status,
  ];
  let changes = 0;
  for (const list of fc.sample(any.settings, { seed: 6, numRuns: 12 })) {
    const proposal = { set: 'trial', settings: list.slice(0, 6) };
    const preview = await reprice.ok('POST', '/v1/previews', proposal);
    const csv = await reprice.ok('POST', '/v1/previews?format=csv', proposal);
    const before = await all();
    const { job } = await reprice.change(
      'PUT',
      '/v1/price-setting-sets/trial?confirm=true',
      proposal.settings,
    );
    const expected = (await all())
      .map((price, i) => [price.channel, price.sku, outcome(before[i]), outcome(price)])
      .filter(([, , old, now]) => `${old}` !== `${now}`);
    const side = (row, name) =>
      ['Price', 'RegularPrice', 'Currency', 'Status'].map((field) => row[name + field]);
    const rows = Papa.parse(csv.trim(), { header: true }).data;
    assert.deepEqual(
      rows.map((row) => [row.channel, row.sku, side(row, 'old'), side(row, 'new')]).sort(),
      expected.sort(),
    );
    t.strictSame([preview.prices.total, preview.prices.changed], [job.prices.total, job.prices.changed]);
    changes += rows.length;
  }
  t.ok(changes > 200);
});

t.test('a spreadsheet does not run a SKU of the difference', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices([{ sku: '=1,2', basePrice: 100 }]);
  const csv = await reprice.ok('POST', '/v1/previews?format=csv', { settings: [off(12.5)] });
  t.equal(csv.split('\n')[1], `web,"'=1,2",100.00,87.50,-12.5,100.00,100.00,EUR,EUR,priced,priced`);
});

t.test('rates, stacked discounts and currencies are warned of only where they never apply', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(3));
  const rate = (to) => ({ type: 'exchangeRate', scope: {}, from: 'EUR', to, rate: 2 });
  const settings = [
    { type: 'currency', scope: {}, currency: 'USD' },
    rate('USD'),
    { ...off(5), stack: true },
    rate('TRY'),
    { ...off(5), stack: true, currency: 'EUR' },
  ];
  const { warnings, prices } = await reprice.ok('POST', '/v1/previews', { settings });
  t.strictSame(
    warnings.map(({ index }) => index),
    [3, 4],
  );
  t.match(prices, { changed: 3, changedCurrency: 3, rose: 0 });
});

t.test('a campaign is previewed as if it started now', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(3));
  const preview = (campaign) => reprice.ok('POST', '/v1/previews', { campaign });
  const at = (days) => new Date(reprice.clock.now() + days * 86_400_000).toISOString();
  const later = { name: 'Later', startsAt: at(7), settings: [off(30), off(10)] };
  const expected = {
    prices: { fell: 3 },
    largestFalls: [{ after: { price: '70.00' } }],
    warnings: [{ code: 'never_wins', index: 1 }],
  };
  t.match(await preview(later), expected);
  t.match(await preview((await reprice.ok('POST', '/v1/campaigns', later)).campaign.id), expected);

  const running = { name: 'Running', startsAt: at(0), settings: [off(50)] };
  const { id } = (await reprice.ok('POST', '/v1/campaigns', running)).campaign;
  t.match((await preview({ id, settings: [off(40)] })).largestRises[0], {
    before: { price: '50.00' },
    after: { price: '60.00' },
  });
  t.equal((await preview(id)).prices.changed, 0);
  t.equal((await reprice.call('POST', '/v1/previews', { campaign: 'none' })).status, 404);
});

t.test('a long preview lets other work run, and stops when told to', async (t) => {
  const { engine, addPrices } = await startReprice(t);
  await addPrices(manyPrices(30_000));
  const rulebook = await engine.rulebooks.current();
  const { change } = await parseProposal(engine, rulebook, { settings: [off(5)] });
  const stop = new AbortController();
  setImmediate(() => stop.abort(new Error('Left')));
  await t.rejects(previewChange(engine, rulebook, change, { signal: stop.signal }), /Left/);
});

t.test('a bad preview names its cause', async (t) => {
  const reprice = await startReprice(t);
  const { setting } = await reprice.addSetting(off(5));
  for (const [body, status, detail] of [
    [{}, 400, /^settings is required/],
    [{ setings: [] }, 400, /^setings is not a field of a preview/],
    [{ settings: off(5) }, 400, /^settings must be a list/],
    [{ settings: [off(5), off(150)] }, 400, /^settings\[1\]\.percent must be from 0 to 100/],
    [{ settings: [{ ...off(5), id: 99 }] }, 404, /no price setting 99/],
    [{ remove: [99] }, 404, /no price setting 99/],
    [{ remove: ['x'] }, 400, /^remove\[0\] must be a setting's id/],
    [{ settings: [setting], remove: [setting.id] }, 400, /changed twice/],
    [{ set: 'rates' }, 400, /^settings is required/],
    [{ set: 'rates', settings: [setting] }, 400, /cannot go with set/],
    [{ campaign: { settings: [] }, settings: [] }, 400, /^campaign cannot go with/],
  ]) {
    t.match((await reprice.call('POST', '/v1/previews?format=csv', body)).body, { status, detail });
  }
});

t.test('a price is explained under the current rulebook, even before its job has run', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices([{ sku: 'a/b', basePrice: 100 }]);
  await reprice.addSetting(off(10));
  await reprice.stopWorkers();
  const { job } = await reprice.ok('POST', '/v1/price-settings', off(20));
  const explain = () => reprice.ok('GET', '/v1/prices/WEB/a%2Fb/explain');
  const early = await explain();
  t.ok(Value.Check(ExplainedPrice, early));
  t.match(early, { channel: 'web', sku: 'a/b', revision: 2, settled: false, price: '80.00' });
  t.match(early.steps.at(-1), { description: '20% off', setting: { id: 2 }, lost: [{ setting: { id: 1 } }] });
  await reprice.startWorkers();
  await reprice.waitForJob(job.id);
  t.equal((await explain()).settled, true);
  t.equal((await reprice.call('GET', '/v1/prices/web/none/explain')).status, 404);
});
