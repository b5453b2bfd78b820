import type { AmountColumns, AttributeColumns, ResultColumns, SkuLookup } from '../pricing/columns.js';
import type { BlockRef } from './types.js';

export const NO_VERSION: number = -1;
export const NO_PRIOR_PRICE: number = -1;

export interface SkuColumn extends SkuLookup {
  /** UTF-8: a slot's SKU runs from `starts[slot]` up to `starts[slot + 1]`. */
  readonly bytes: Buffer;
  readonly starts: Int32Array;
  at(slot: number): string;
}

export interface InputAmounts extends AmountColumns {
  /** The sender's counter. A removed price keeps it. */
  version: Float64Array;
}

export interface StoredResults extends ResultColumns {
  /** In minor units of the selling currency. */
  priorPrice: Float64Array;
  /** The block's `seq` at the write that last changed the price or its inputs, or removed it. */
  changedAt: Float64Array;
}

/** A whole block, decoded. Every column has one value for each slot. */
export interface Block extends BlockRef {
  /** The revision that all its prices are right for. */
  stamp: number;
  /** Rises with every write. */
  seq: number;
  skus: SkuColumn;
  attributes: AttributeColumns;
  amounts: InputAmounts;
  results: StoredResults;
}
