import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { SEGMENTS } from '../../src/catalog/segments.js';
import { Terms } from '../../src/catalog/terms.js';
import { openTestBackend } from '../support/backend.js';
import { damageDocument, skusInOneBlock } from '../support/faults.js';
import { startReprice } from '../support/harness.js';

const skus = skusInOneBlock(400);
const optional = <Value>(value: fc.Arbitrary<Value>) => fc.option(value, { nil: null });
const words = fc.uniqueArray(fc.constantFrom('a', 'Bü', '价格', 'd/e'), { minLength: 1 });
const amount = fc.oneof(fc.nat(500), fc.nat(), fc.constant(99_999_999_999)).map((n) => `${n}.25`);
const change = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record(
      {
        sku: fc.constantFrom(...skus),
        basePrice: amount,
        baseCurrency: fc.constantFrom('EUR', 'USD'),
        cost: optional(amount),
        brand: optional(fc.constantFrom('Acme', 'Zeta')),
        categories: optional(words),
        tags: optional(words),
      },
      { requiredKeys: ['sku', 'basePrice', 'baseCurrency'] },
    ),
  },
  { weight: 1, arbitrary: fc.record({ sku: fc.constantFrom(...skus), deleted: fc.constant(true) }) },
);

t.test('a block holds what a plain map holds, after any changes', async (t) => {
  const reprice = await startReprice(t);
  const expected = new Map<string, any>();
  for (const changes of fc.sample(fc.array(change, { minLength: 1, maxLength: 200, size: 'max' }), {
    seed: 3,
    numRuns: 30,
  })) {
    await reprice.addPrices(changes);
    for (const { sku, deleted, ...fields } of changes as any[]) {
      if (deleted) expected.delete(sku);
      else
        expected.set(sku, {
          cost: null,
          brand: null,
          categories: null,
          tags: null,
          ...expected.get(sku),
          ...fields,
        });
    }
    const { items } = await reprice.ok('GET', '/v1/prices?limit=1000');
    const stored = items.map(({ sku, basePrice, baseCurrency, cost, brand, categories, tags, price }) => {
      assert.equal(price, basePrice);
      return [
        sku,
        {
          basePrice,
          baseCurrency,
          cost,
          brand,
          categories: categories[0] ? categories : null,
          tags: tags[0] ? tags : null,
        },
      ];
    });
    assert.deepEqual(new Map(stored), expected);
  }
  t.ok(expected.size > 200);
});

t.test('a job rewrites no inputs, and a change drops the segment that it replaces', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(skus.map((sku, i) => ({ sku, basePrice: 100 + i })));
  const load = async () => (await reprice.engine.catalog.load([{ channel: 'web', vBucket: 7 }], []))[0];
  const before = await load();
  await reprice.addSetting({ type: 'tax', percent: 10 });
  t.same((await load()).info.segments, before.info.segments);
  await reprice.addPrices([{ sku: skus[0], basePrice: 5 }]);
  const replaced = before.segmentKey(before.info.segments[SEGMENTS.indexOf('amounts')]);
  t.same(await reprice.engine.store.get([replaced]), [undefined]);
  t.equal((await load()).info.segments[0], before.info.segments[0]);
});

t.test('a damaged or missing segment is named', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(skus.map((sku, i) => ({ sku, basePrice: 100 + i })));
  const [block] = await reprice.engine.catalog.load([{ channel: 'web', vBucket: 7 }], []);
  const key = block.segmentKey(block.info.segments[SEGMENTS.indexOf('amounts')]);
  const read = async () => (await reprice.call('GET', `/v1/prices/web/${skus[0]}`)).body.detail;
  await damageDocument(reprice.engine, key);
  t.match(await read(), /vBucket 7 is damaged: its checksum/);
  await reprice.engine.store.remove([key]);
  t.match(await read(), /vBucket 7 is damaged: its amounts segment is missing/);
});

t.test('racing processes agree on the id of every term', async (t) => {
  const { store } = await openTestBackend(t);
  const [one, other, reader] = [new Terms(store), new Terms(store), new Terms(store)];
  const texts = (from: number) => new Set(Array.from({ length: 1500 }, (_, i) => `term ${from + i}`));
  await Promise.all([one.add(texts(0)), other.add(texts(1000))]);
  await reader.load();
  t.equal(reader.size, 2501);
  t.ok([...texts(0)].every((text) => reader.text(one.idOf(text) ?? 0) === text));
  t.ok([...texts(1000)].every((text) => reader.text(other.idOf(text) ?? 0) === text));
});
