import { vBucketOf } from '../../src/catalog/vbucket.js';
import type { Backend } from '../../src/ports.js';
import { categoryLineage, fold } from '../../src/pricing/fold.js';

export interface StockedPrice {
  channel: string;
  sku: string;
  brand: string | null;
  categories: string[];
  tags: string[];
  deleted?: boolean;
}

/** Gives the index a function that indexes changed prices, block by block. */
export async function openStock({ index }: Backend): Promise<(prices: StockedPrice[]) => Promise<void>> {
  const blocks = new Map<string, Map<string, StockedPrice>>();
  let seq = 0;
  return async (prices) => {
    seq++;
    const touched = new Set<Map<string, StockedPrice>>();
    for (const price of prices) {
      const key = `${price.channel} ${vBucketOf(price.channel, price.sku)}`;
      const block = blocks.get(key) ?? new Map();
      blocks.set(key, block.set(price.sku, price));
      touched.add(block);
    }
    const updates = [...touched].map((block) => {
      const all = [...block.values()];
      const { channel, sku } = all[0];
      const attributes: any = {
        slots: all.length,
        baseCurrency: all.map(({ deleted }) => (deleted ? 0 : 1)),
      };
      const entries = () =>
        all.map((price) => ({
          sku: price.sku,
          removed: price.deleted ?? false,
          brand: price.brand && fold(price.brand),
          categories: price.categories.flatMap(categoryLineage),
          tags: price.tags.map(fold),
        }));
      return { channel, vBucket: vBucketOf(channel, sku), seq, attributes, entries };
    });
    await index.put(updates);
  };
}
