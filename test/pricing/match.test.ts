import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { VBUCKETS, vBucketOf } from '../../src/catalog/vbucket.js';
import { Matcher } from '../../src/pricing/match.js';
import { selectorOf } from '../../src/pricing/selector.js';
import { inScope } from '../support/exact-price.js';
import * as any from './arbitraries.js';
import { blockOf, Terms } from './blocks.js';

const matcherOf = (scopes, terms = new Terms()) => new Matcher(scopes.map(selectorOf), terms);

t.test('it finds exactly the live prices that some scope matches', async (t) => {
  const coverages = new Set();
  const property = fc.property(fc.array(any.scope, { maxLength: 4 }), any.blocks, (scopes, blocks) => {
    const terms = new Terms();
    const matcher = matcherOf(scopes, terms);
    for (const prices of blocks) {
      const block = blockOf(prices, terms);
      const { channel, vBucket } = block;
      const expected = [...prices.keys()].filter(
        (slot) => !prices[slot].removed && scopes.some((scope) => inScope(prices[slot], scope)),
      );
      const skus = matcher.needsSkus(channel, vBucket) ? block.skus : undefined;
      assert.deepEqual(matcher.slots({ ...block, skus }), expected);
      coverages.add(matcher.coverage(channel, vBucket));
      const anchors = matcher.anchorTerms();
      for (const slot of anchors ? expected : []) {
        const { brand, categories, tags } = prices[slot];
        assert.ok([brand, ...categories, ...tags].some((text) => anchors.has(terms.ids.get(text))));
      }
    }
  });
  fc.assert(property, { seed: 2, numRuns: 600 });
  t.equal(coverages.size, 3);
});

t.test('a SKU scope covers only the blocks that its SKUs hash to', async (t) => {
  const sku = ['1', 'A-22', '价格', 'x'.repeat(200)];
  const [only, allBut] = [matcherOf([{ sku }]), matcherOf([{ except: { sku } }])];
  for (const channel of ['web', 'tr', '市场']) {
    const where = (matcher, coverage) =>
      [...Array(VBUCKETS).keys()].filter((vBucket) => matcher.coverage(channel, vBucket) !== coverage);
    const expected = [...new Set(sku.map((one) => vBucketOf(channel, one)))].sort((a, b) => a - b);
    t.strictSame(where(only, 'none'), expected);
    t.strictSame(where(allBut, 'all'), expected);
  }
});

t.test('channels alone decide coverage where they can', async (t) => {
  const matcher = matcherOf([{ channel: 'Web' }, { brand: 'Acme', except: { channel: 'b2b' } }]);
  t.strictSame(
    ['web', 'b2b', 'app'].map((channel) => matcher.coverage(channel, 0)),
    ['all', 'none', 'some'],
  );
});

t.test('anchor terms are every spelling and descendant, and no others', async (t) => {
  const terms = new Terms();
  for (const text of ['Acme', 'ACME', 'Zeta', 'Shoes > Boots', 'Bags']) terms.idOf(text);
  t.strictSame([...matcherOf([{ brand: 'acme' }, { category: 'shoes' }], terms).anchorTerms()], [1, 2, 4]);
  t.equal(matcherOf([{ brand: 'acme' }, { sku: 'A1' }], terms).anchorTerms(), undefined);
});
