import type { AttributeColumns } from '../../pricing/columns.js';

const FILTER_BITS = 8192;

/** One bit for each term of a block, modulo its size. Small blocks get small filters. */
export function termFilterOf({ brand, categories, tags }: AttributeColumns): Buffer {
  const terms = brand.length + categories.ids.length + tags.ids.length;
  const filter = Buffer.alloc(Math.min(FILTER_BITS, 2 ** Math.ceil(Math.log2(64 * terms + 64))) / 8);
  const mask = filter.length * 8 - 1;
  for (const ids of [brand, categories.ids, tags.ids]) {
    for (let i = 0; i < ids.length; i++) filter[(ids[i] & mask) >> 3] |= 1 << (ids[i] & 7);
  }
  return filter;
}

/** False only if the block has none of the terms. */
export function mayHaveAny(filter: Buffer, terms: Iterable<number>): boolean {
  const mask = filter.length * 8 - 1;
  for (const id of terms) if (filter[(id & mask) >> 3] & (1 << (id & 7))) return true;
  return false;
}
