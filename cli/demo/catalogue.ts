import { draw, drawBelow, shuffle } from './random.js';

/** A generated catalogue, in which every product is sold in every channel. */
export interface Catalogue {
  channels: number;
  products: number;
  /** The share of products that the first brand gets on top of its usual part. */
  topBrandShare?: number;
  skuPrefix?: string;
}

/** A product's attributes, as positions in BRANDS, CATEGORIES and TAG_LISTS. */
export interface Product {
  brand: number;
  category: number;
  tags: number;
  baseCents: number;
  costCents: number;
}

export interface GeneratedPrice {
  channel: string;
  sku: string;
  basePrice: string;
  cost: string;
  baseCurrency: string;
  brand: string;
  categories: string[];
  tags: string[];
}

export const BASE_CURRENCY = 'USD';

const DEPARTMENTS = 'Fashion Home Electronics Beauty Sports Toys Garden Books Grocery Pets'.split(' ');
export const BRANDS: string[] = Array.from({ length: 5000 }, (_, brand) => `Brand ${brand + 1}`);
/** 10 departments of 9 aisles of 10 shelves. */
export const CATEGORIES: string[] = Array.from(
  { length: 900 },
  (_, leaf) =>
    `${DEPARTMENTS[leaf % 10]}/Aisle ${(Math.floor(leaf / 10) % 9) + 1}/Shelf ${Math.floor(leaf / 90) + 1}`,
);
export const TAG_LISTS: string[][] = [
  [],
  ['new'],
  ['bulky'],
  ['clearance'],
  ['eco'],
  ['eco', 'new'],
  ['bulky', 'clearance'],
];

const COUNTRIES =
  'de tr gb jp pl fr se ch cz kw it es nl be at pt ie fi gr sk si lt lv ee lu hr mt cy ro hu dk no sa ae ca'.split(
    ' ',
  );

export function countryOf(channel: number): string {
  return COUNTRIES[channel % COUNTRIES.length];
}

export function channelName(channel: number): string {
  return channel < COUNTRIES.length ? COUNTRIES[channel] : `${countryOf(channel)}-${channel}`;
}

/** Channels of 2M prices; a small catalogue has four smaller ones, so that it still has several markets. */
export function catalogueOf(prices: number): Catalogue {
  const channels = Math.max(4, Math.ceil(prices / 2_000_000));
  return { channels, products: Math.ceil(prices / channels) };
}

export function sizeOf({ channels, products }: Catalogue): number {
  return channels * products;
}

const FIRST_SKU_NUMBER = 100_000_000;

export function skuOf(catalogue: Catalogue, product: number): string {
  return `${catalogue.skuPrefix ?? 'SKU-'}${FIRST_SKU_NUMBER + product}`;
}

export function productOf(catalogue: Catalogue, product: number): Product {
  // From 8 to 1,500 dollars, cheap ones being the most common.
  const baseCents = Math.round(800 * Math.exp(5.23 * draw(1, product)));
  const isTopBrand = draw(2, product) < (catalogue.topBrandShare ?? 0);
  return {
    // Squared, so that a few brands are large: the first has 1.4% of the products.
    brand: isTopBrand ? 0 : Math.floor(draw(3, product) ** 2 * BRANDS.length),
    category: drawBelow(CATEGORIES.length, 4, product),
    tags: draw(5, product) < 0.7 ? 0 : 1 + drawBelow(TAG_LISTS.length - 1, 6, product),
    baseCents,
    costCents: Math.round(baseCents * (0.45 + 0.45 * draw(7, product))),
  };
}

const FRACTIONS = Array.from({ length: 100 }, (_, cents) => `.${String(cents).padStart(2, '0')}`);

export function amountOf(cents: number): string {
  return Math.floor(cents / 100) + FRACTIONS[cents % 100];
}

/** Prices are numbered channel by channel. */
export function priceAt(catalogue: Catalogue, index: number): GeneratedPrice {
  const product = index % catalogue.products;
  const { brand, category, tags, baseCents, costCents } = productOf(catalogue, product);
  return {
    channel: channelName(Math.floor(index / catalogue.products)),
    sku: skuOf(catalogue, product),
    basePrice: amountOf(baseCents),
    cost: amountOf(costCents),
    baseCurrency: BASE_CURRENCY,
    brand: BRANDS[brand],
    categories: [CATEGORIES[category]],
    tags: TAG_LISTS[tags],
  };
}

/** The inverse of `priceAt`. */
export function indexOf(catalogue: Catalogue, channel: string, sku: string): number {
  const [country, number = COUNTRIES.indexOf(country)] = channel.split('-');
  return Number(number) * catalogue.products + Number(sku.slice(-9)) - FIRST_SKU_NUMBER;
}

const LINES_PER_CHUNK = 2000;

/** Lines of text in chunks that suit a stream. */
export function* chunksOf(count: number, lineAt: (index: number) => string): Generator<string> {
  for (let start = 0; start < count; start += LINES_PER_CHUNK) {
    let chunk = '';
    for (let index = start; index < Math.min(count, start + LINES_PER_CHUNK); index++) chunk += lineAt(index);
    yield chunk;
  }
}

/** The whole catalogue as CSV, in shuffled order. */
export function* catalogueCsv(catalogue: Catalogue): Generator<string> {
  const shuffled = shuffle(sizeOf(catalogue), 10);
  yield 'channel,sku,basePrice,cost,baseCurrency,brand,category,tags\n';
  yield* chunksOf(sizeOf(catalogue), (row) => {
    const { channel, sku, basePrice, cost, baseCurrency, brand, categories, tags } = priceAt(
      catalogue,
      shuffled(row),
    );
    const tagCell = tags.length > 1 ? `"${tags.join(',')}"` : (tags[0] ?? '');
    return `${channel},${sku},${basePrice},${cost},${baseCurrency},${brand},${categories[0]},${tagCell}\n`;
  });
}
