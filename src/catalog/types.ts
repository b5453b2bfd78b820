import type { AttributeColumns } from '../pricing/columns.js';
import type { Selector } from '../pricing/selector.js';

export type { Selector };

/** One channel's prices in one vBucket. */
export interface BlockRef {
  channel: string;
  vBucket: number;
}

/** What scopes select one price on, folded. */
export interface IndexEntry {
  sku: string;
  /** A removed price keeps an entry that matches nothing, so that a late write cannot bring it back. */
  removed: boolean;
  brand: string | null;
  /** Every path and all its ancestors, so that a category is matched by equality. */
  categories: string[];
  tags: string[];
}

/** A block as it was stored at `seq`, for the index. */
export interface IndexUpdate extends BlockRef {
  seq: number;
  /** All of the block, for an index that keeps a summary of each. */
  attributes: AttributeColumns;
  /** The prices that need indexing, for an index that keeps an entry for each. */
  entries(): IndexEntry[];
}

/**
 * A valid change of one price. An absent field keeps its value and null clears it. The channel is
 * folded; other text is trimmed and otherwise as typed. Amounts are whole ten-thousandths.
 */
export interface PriceChange {
  row: number;
  channel: string;
  sku: string;
  basePrice?: number;
  cost?: number | null;
  /** An ISO 4217 code in capitals. */
  baseCurrency?: string;
  brand?: string | null;
  categories?: readonly string[] | null;
  tags?: readonly string[] | null;
  deleted?: boolean;
  version?: number;
}

export interface RejectedRow {
  row: number;
  reason: string;
  /** Present where the row still names its price, which a full sync then keeps. */
  channel?: string;
  sku?: string;
}

/** A run of an input's rows, in order. */
export interface ChangeChunk {
  changes: PriceChange[];
  rejected: RejectedRow[];
}
