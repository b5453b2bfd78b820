import type { Selector } from './selector.js';

/*
 * Precedence as one number, the rank, with the id to break ties. From the top, a rank's bits hold the
 * priority, whether the scope names a SKU, a tag and a brand, the category's depth, and whether it
 * names a channel.
 */

/** Keeps every rank exact in a double. */
export const PRIORITY_LIMIT: number = 1e12;

const WEIGHTS = { priority: 4096, sku: 2048, tag: 1024, brand: 512, category: 2, channel: 1 } as const;
export type Criterion = keyof typeof WEIGHTS;

export function rankOf(priority: number, { sku, tag, brand, channel }: Selector, depth: number): number {
  return (
    priority * WEIGHTS.priority +
    (sku ? WEIGHTS.sku : 0) +
    (tag ? WEIGHTS.tag : 0) +
    (brand ? WEIGHTS.brand : 0) +
    depth * WEIGHTS.category +
    (channel ? WEIGHTS.channel : 0)
  );
}

/** Of a folded category path. */
export function depthOf(category: string): number {
  return category.split('/').length;
}

/** The first criterion on which two ranks differ, if any does. */
export function decidingCriterion(rank: number, otherRank: number): Criterion | undefined {
  return (Object.keys(WEIGHTS) as Criterion[]).find(
    (criterion) => Math.floor(rank / WEIGHTS[criterion]) !== Math.floor(otherRank / WEIGHTS[criterion]),
  );
}
