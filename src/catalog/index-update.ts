import type { AttributeColumns, TermLists, TermTable } from '../pricing/columns.js';
import { categoryLineage, fold } from '../pricing/fold.js';
import type { SkuColumn } from './block.js';
import type { BlockRef, IndexEntry, IndexUpdate } from './types.js';

export interface IndexedColumns extends BlockRef {
  seq: number;
  skus: SkuColumn;
  attributes: AttributeColumns;
}

/** The index's view of a block: of some slots, or of all. The columns must outlive the `put`. */
export function indexUpdateOf(
  block: IndexedColumns,
  terms: TermTable,
  slots?: readonly number[],
): IndexUpdate {
  const { channel, vBucket, seq, skus, attributes } = block;
  const textsAt = ({ starts, ids }: TermLists, slot: number): string[] =>
    Array.from(ids.subarray(starts[slot], starts[slot + 1]), (id) => terms.text(id));
  const entryAt = (slot: number): IndexEntry => ({
    sku: skus.at(slot),
    removed: attributes.baseCurrency[slot] === 0,
    brand: attributes.brand[slot] === 0 ? null : fold(terms.text(attributes.brand[slot])),
    categories: [...new Set(textsAt(attributes.categories, slot).flatMap(categoryLineage))],
    tags: textsAt(attributes.tags, slot).map(fold),
  });
  const entries = (): IndexEntry[] => Array.from(slots ?? attributes.baseCurrency.keys(), entryAt);
  return { channel, vBucket, seq, attributes, entries };
}
