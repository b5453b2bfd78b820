import type { Scope } from '../../schemas/scope.js';
import type { BlockRef } from '../../src/catalog/types.js';
import { vBucketOf } from '../../src/catalog/vbucket.js';
import type { Key, Row } from './history.js';
import type { Random } from './random.js';

/** Its prices have versions, and also come over the topic. */
export const FEED: string = 'feed';
const BRANDS = ['Acme', 'Bolt', 'Kadın'];
const TAGS = ['New', 'Sale'];
const CATEGORIES = ['Shoes', 'Shoes/Boots', 'Bags'];
/** Long enough that a few SKUs no longer fit in a block's head. */
const LONG = 'x'.repeat(200);

export const COUNTED_SCOPES: Scope[] = [
  {},
  ...BRANDS.map((brand) => ({ brand })),
  ...TAGS.map((tag) => ({ tag })),
  { category: 'Shoes' },
];

export interface CatalogueBlock extends BlockRef {
  keys: Key[];
}

const searches = new Map<string, { tried: number; keys: Key[] }>();

/** Prices that all lie in one block. */
export function blockOf(channel: string, vBucket: number, size: number, long = false): CatalogueBlock {
  const id = `${channel} ${vBucket} ${long}`;
  const search = searches.get(id) ?? { tried: 0, keys: [] };
  searches.set(id, search);
  while (search.keys.length < size) {
    const sku = `${long ? LONG : 'S'}${search.tried++}`;
    if (vBucketOf(channel, sku) === vBucket) search.keys.push({ channel, sku });
  }
  return { channel, vBucket, keys: search.keys.slice(0, size) };
}

export type Attributes = Pick<Row, 'brand' | 'tags' | 'categories'>;

export function randomAttributes(random: Random): Attributes {
  return {
    brand: random.weighted([
      [16, random.pick(BRANDS)],
      [1, `Brand ${random.between(1, 50)}`],
      [1, null],
    ]),
    tags: random.some(TAGS, 0.3),
    categories: random.some(CATEGORIES, 0.25),
  };
}

export function randomScope(random: Random, keys: readonly Key[]): Scope {
  const { channel, sku } = random.pick(keys);
  const brand = random.pick(BRANDS);
  return random.weighted<Scope>([
    [6, { brand }],
    [2, { tag: random.pick(TAGS) }],
    [2, { category: random.pick(CATEGORIES) }],
    [2, { channel }],
    [1, { channel, brand }],
    [1, { sku }],
    [1, { except: { brand } }],
    [1, {}],
  ]);
}

/** Mostly settings that move every price in their scope, so that a price that was missed shows. */
export function randomSetting(random: Random, scope: Scope, name: string): object {
  const percent = random.between(1, 60);
  const amount = `${random.between(1, 9)}.50`;
  const fields = random.weighted<object>([
    [5, { type: 'markup', percent }],
    [4, { type: 'discount', percent, stack: random.chance(0.5) }],
    [3, { type: 'tax', percent }],
    [2, { type: 'fee', amount, currency: 'EUR' }],
    [1, { type: 'floor', percent }],
    [1, { type: 'rounding', currency: 'EUR', step: '0.10', ending: '0.09', mode: 'nearest' }],
    [1, { type: 'exchangeRate', from: 'EUR', to: 'USD', rate: `1.${percent}` }],
    [0.4, { type: 'currency', currency: 'USD' }],
    [0.3, { type: 'fixedPrice', amount, currency: 'EUR' }],
    [0.3, { type: 'exclusion' }],
  ]);
  return { ...fields, scope, name };
}
