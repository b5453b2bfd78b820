import type { Test } from 'tap';
import { SCOPE_KEYS, type ScopeKey } from '../../schemas/scope.js';
import { VBUCKETS, vBucketOf } from '../../src/catalog/vbucket.js';
import type { Backend, Page } from '../../src/ports.js';
import { categoryLineage, fold } from '../../src/pricing/fold.js';
import type { Selector } from '../../src/pricing/selector.js';
import { openStock, type StockedPrice, updatesOf } from './stock.js';

const range = (length: number) => Array.from({ length }, (_, n) => n);

/** More channels and vBuckets than the ten that a search server lists by default. */
const CHANNELS = range(12).map((n) => `shop-${n}`);
const PRICES: StockedPrice[] = range(1500).map((n) => ({
  channel: CHANNELS[n % 3 === 0 ? n % 11 : 11],
  sku: n % 100 === 0 ? `Größe "${n}"` : `SKU-${n}`,
  brand: n % 7 === 0 ? null : `Brand ${n % 13}`,
  categories: [['Shoes/Boots/Winter'], ['Shoes', 'Sale/Last'], ['Shoestrings'], []][n % 4],
  tags: [['New'], ['New', 'Öko'], [], [], ['Öko']][n % 5],
}));

const SELECTIONS: Record<string, Selector[]> = {
  'the whole catalogue': [{}],
  'no selector': [],
  'some channels': [{ channel: ['shop-1', 'shop-11', 'unknown'] }],
  'all but a channel': [{ except: { channel: ['shop-11'] } }],
  'a brand': [{ brand: ['brand 3'] }],
  'a category with its descendants': [{ category: ['shoes'] }],
  'a deeper category': [{ category: ['shoes/boots'] }],
  'a brand in one channel': [{ channel: ['shop-2'], brand: ['brand 2', 'brand 4'] }],
  'two categories that prices share': [{ category: ['shoes', 'sale'] }],
  'a tag that is only a brand': [{ tag: ['brand 3'] }],
  'any of two tags': [{ tag: ['new', 'öko'] }],
  'SKUs, as typed': [{ sku: ['SKU-1', 'sku-2', 'Größe "100"'] }],
  'all keys at once': [
    { channel: ['shop-11'], brand: ['brand 1', 'brand 2'], category: ['shoes'], tag: ['new'] },
  ],
  'exceptions under any key': [
    { category: ['shoes'], except: { brand: ['brand 1'], tag: ['öko'], sku: ['SKU-4'] } },
  ],
  'overlapping selectors': [{ channel: ['shop-3'] }, { tag: ['new'] }, { brand: ['brand 5'] }],
  'an unknown brand': [{ brand: ['nobody'] }],
  '200,000 SKUs': [{ sku: range(200_000).map((n) => `SKU-${200_000 - n}`) }],
  '200 selectors with every key': range(200).map((n) => ({
    channel: ['shop-11', CHANNELS[n % 11]],
    brand: [`brand ${n % 13}`, `brand ${n % 3}`],
    category: ['shoes', 'sale'],
    tag: ['new', 'öko'],
    sku: range(40).map((step) => `SKU-${(n * 7 + step * 31) % 1500}`),
    except: {
      channel: ['shop-0'],
      brand: ['brand 12'],
      category: ['none'],
      tag: ['none'],
      sku: [`SKU-${n}`],
    },
  })),
};

function isSelected(price: StockedPrice, selectors: Selector[]): boolean {
  const own: Record<ScopeKey, string[]> = {
    channel: [price.channel],
    sku: [price.sku],
    brand: price.brand ? [fold(price.brand)] : [],
    category: price.categories.flatMap(categoryLineage),
    tag: price.tags.map(fold),
  };
  const meets = (key: ScopeKey, values?: string[]) =>
    values && own[key].some((value) => setOf(values).has(value));
  return selectors.some((selector) =>
    SCOPE_KEYS.every((key) => meets(key, selector[key]) !== false && !meets(key, selector.except?.[key])),
  );
}

const sets = new WeakMap<string[], Set<string>>();
function setOf(values: string[]): Set<string> {
  const set = sets.get(values) ?? new Set(values);
  sets.set(values, set);
  return set;
}

/** Pages that leave out some vBuckets, and split others' channels in two or take only half of them. */
const PAGES: Page[] = range(VBUCKETS).flatMap((vBucket) =>
  [CHANNELS.slice(0, 6), CHANNELS.slice(6)]
    .filter((_, half) => (vBucket >> half) % 2 === 1)
    .map((channels) => ({ vBucket, channels })),
);

export async function testIndexContract(t: Test, backend: Backend): Promise<void> {
  const { index } = backend;
  const stock = openStock(backend);
  const live = new Map<string, StockedPrice>();

  async function change(prices: StockedPrice[]) {
    await stock(prices);
    await index.refresh();
    for (const price of prices) live.set(price.sku, price);
    for (const price of prices) if (price.deleted) live.delete(price.sku);
  }

  async function check(t: Test, name: string) {
    const selectors = SELECTIONS[name];
    const byVBucket = new Array(VBUCKETS).fill(0);
    const byChannel = new Map<string, number>();
    const blocks = new Set<string>();
    for (const { channel, sku } of [...live.values()].filter((price) => isSelected(price, selectors))) {
      const vBucket = vBucketOf(channel, sku);
      byVBucket[vBucket]++;
      byChannel.set(channel, (byChannel.get(channel) ?? 0) + 1);
      const isInPages = PAGES.some((page) => page.vBucket === vBucket && page.channels.includes(channel));
      if (isInPages) blocks.add(`${channel} ${vBucket}`);
    }
    t.same(await index.count(selectors), { byVBucket, byChannel }, `counts ${name}`);
    const found = (await index.findBlocks(selectors, PAGES)).map(
      ({ channel, vBucket }) => `${channel} ${vBucket}`,
    );
    t.same(found.sort(), [...blocks].sort(), `finds the blocks of ${name}`);
  }

  await t.test('is empty at first', async (t) => {
    await index.put([]);
    await index.refresh();
    await check(t, 'the whole catalogue');
    await check(t, 'a brand');
  });

  await t.test('counts prices and finds their blocks', async (t) => {
    await change(PRICES);
    for (const name of Object.keys(SELECTIONS)) await check(t, name);
    t.same(await index.findBlocks([{}], []), [], 'finds nothing in no pages');
  });

  await t.test('follows changes and removals', async (t) => {
    await change([
      ...PRICES.slice(0, 300).map((price) => ({ ...price, brand: 'BRAND 3', categories: [], tags: [] })),
      ...PRICES.slice(300)
        .filter((price, n) => n % 4 === 0 || price.channel === 'shop-1')
        .map((price) => ({ ...price, deleted: true })),
    ]);
    for (const name of Object.keys(SELECTIONS).slice(0, -2)) await check(t, name);
  });

  await t.test('tells how far it differs from a block', async (t) => {
    const stored = await updatesOf(backend, 'shop-11');
    t.same(
      await index.differences(stored),
      stored.map(() => 0),
    );
    const [first, second] = stored.filter(({ entries }) => entries().some(({ removed }) => !removed));
    await change(
      first.entries().map(({ sku }) => ({ ...PRICES[0], channel: 'shop-11', sku, brand: 'Other' })),
    );
    const [changed, unchanged] = await index.differences([first, second]);
    t.ok(changed > 0);
    t.equal(unchanged, 0);
  });

  await t.test('counts a removed price again once it is back', async (t) => {
    await change(PRICES.slice(300, 500));
    await check(t, 'the whole catalogue');
    await check(t, 'any of two tags');
  });
}
