import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { vBucketOf } from '../../src/catalog/vbucket.js';
import { Pricer } from '../../src/pricing/pricer.js';
import { exactPrice } from '../support/exact-price.js';
import * as any from './arbitraries.js';
import { blockOf, priceBlock, priceOne, resultAt, rulebookOf, Terms } from './blocks.js';

const cases = readFileSync(new URL('fixtures/pricing.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n');

for (const { name, price, settings, expected } of cases.map((line) => JSON.parse(line))) {
  t.test(name, async (t) => {
    t.strictSame(priceOne(price, rulebookOf(settings)).result, expected);
    t.strictSame(exactPrice(price, rulebookOf(settings)), expected, 'the exact version agrees');
  });
}

t.test('any rulebook gives what exact fractions give, and is explained alike', async (t) => {
  const seen = { priced: 0, excluded: 0, unpriced: 0, discounted: 0 };
  const property = fc.property(any.settings, any.blocks, (inputs, blocks) => {
    const settings = rulebookOf(inputs);
    const terms = new Terms();
    const pricer = new Pricer(settings, terms);
    for (const prices of blocks) {
      const block = blockOf(prices, terms);
      const results = priceBlock(pricer, block);
      for (const [slot, price] of prices.entries()) {
        if (price.removed) {
          assert.ok(Object.values(results).every((column) => column[slot] === 0));
          continue;
        }
        const expected = exactPrice(price, settings);
        assert.deepEqual(resultAt(results, slot), expected);
        assert.equal(Math.sign(results.discounts[slot]), expected.price === expected.regularPrice ? 0 : 1);
        const { steps, unused: _unused, reason, ...explained } = pricer.explain(block, slot);
        assert.deepEqual(explained, expected);
        assert.equal(reason !== undefined, expected.status === 'unpriced');
        const last = steps.findLast(({ value }) => value !== null);
        if (expected.status === 'priced') assert.equal(last.value, expected.price);
        seen[expected.status]++;
        if (results.discounts[slot] > 0) seen.discounted++;
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.PRICING_RUNS ?? 600) });
  for (const [kind, count] of Object.entries(seen)) t.ok(count > 100, `${count} prices were ${kind}`);
});

t.test('every cent rounds exactly under percents and rates that make ties and near-ties', async (t) => {
  const prices = Array.from({ length: 1500 }, (_, cents) => ({
    channel: 'web',
    sku: `${cents}`,
    baseCurrency: 'TRY',
    basePrice: ((cents % 3 === 0 ? 9e11 + cents : cents) / 100).toFixed(2),
    cost: (cents / 100).toFixed(2),
  }));
  for (const [rate, markup, tax, off] of [
    ['1', '10', '0', '50'],
    ['3', '50', '20', '15'],
    ['0.7', '5', '0', '35'],
    ['1.00000000000000000001', '50', '0', '50.00000000000000000001'],
    ['0.99999999999999999999', '50', '0', '49.99999999999999999999'],
  ]) {
    const settings = rulebookOf(
      [
        { type: 'currency', currency: 'EUR' },
        { type: 'exchangeRate', from: 'EUR', to: 'TRY', rate },
        { type: 'markup', percent: markup },
        { type: 'tax', percent: tax },
        { type: 'floor', percent: '-10' },
        { type: 'discount', percent: off },
      ].map((setting) => ({ ...setting, scope: {} })),
    );
    const terms = new Terms();
    const results = priceBlock(new Pricer(settings, terms), blockOf(prices, terms));
    assert.deepEqual(
      prices.map((_, slot) => resultAt(results, slot)),
      prices.map((price) => exactPrice(price, settings)),
    );
    t.pass(`at a rate of ${rate}`);
  }
});

t.test('the discount hash follows the ids and terms of the discounts that lowered the price', async (t) => {
  const hash = (...settings) =>
    priceOne(
      { basePrice: '100' },
      settings.map((setting) => ({ id: 1, type: 'discount', scope: {}, ...setting })),
    ).discounts;
  const tenOff = hash({ percent: '10' });
  t.equal(hash({ percent: '10.0', name: 'Renamed' }), tenOff);
  t.equal(hash({ percent: '10' }, { id: 2, percent: '5' }), tenOff, 'a loser plays no part');
  t.equal(hash({ percent: '10' }, { id: 2, percent: '0', stack: true }), tenOff, 'nor one with no effect');
  t.not(hash({ percent: '11' }), tenOff);
  t.not(hash({ id: 2, percent: '10' }), tenOff);
  t.not(hash({ percent: '10' }, { id: 2, percent: '5', stack: true }), tenOff);
});

t.test('a setting that names a SKU refuses a block without its SKUs', async (t) => {
  const terms = new Terms();
  const pricer = new Pricer(rulebookOf([{ type: 'exclusion', scope: { sku: 'A1' } }]), terms);
  const block = blockOf([{ channel: 'web', sku: 'A1', basePrice: '1', baseCurrency: 'EUR' }], terms);
  t.notOk(pricer.needsSkus('web', block.vBucket ^ 1));
  t.throws(() => pricer.explain({ ...block, skus: undefined }, 0), /needs the SKUs/);
});

t.test('a block of several slices gives each price its own settings', async (t) => {
  const prices = Array.from({ length: 4500 }, (_, slot) => ({
    channel: 'web',
    sku: `S${slot}`,
    basePrice: `${slot}.99`,
    baseCurrency: slot % 11 === 0 ? 'JPY' : 'EUR',
    brand: `b${slot % 7}`,
    categories: slot % 5 === 0 ? [] : [`c${slot % 3}/d${slot % 2}`],
    tags: ['x', 'y', 'z'].slice(slot % 4),
  }));
  let twin = 0;
  while (vBucketOf('web', `T${twin}`) !== vBucketOf('web', 'S0')) twin++;
  prices[4100].sku = `T${twin}`;
  const settings = rulebookOf([
    { type: 'markup', scope: { brand: 'b1' }, percent: 10 },
    { type: 'tax', scope: { brand: ['b1', 'b2'], category: 'c1' }, percent: 20 },
    { type: 'discount', scope: { tag: ['x', 'y'] }, percent: 5, stack: true },
    { type: 'discount', scope: { category: 'c2/d1' }, percent: 30 },
    { type: 'discount', scope: { except: { tag: 'z' } }, percent: 15 },
    { type: 'exclusion', scope: { sku: `T${twin}` } },
  ]);
  const terms = new Terms();
  const results = priceBlock(new Pricer(settings, terms), blockOf(prices, terms));
  assert.deepEqual(
    prices.map((_, slot) => resultAt(results, slot)),
    prices.map((price) => exactPrice(price, settings)),
  );
  t.equal(resultAt(results, 4100).status, 'excluded');
});
