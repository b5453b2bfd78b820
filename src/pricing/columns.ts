/*
 * A block's prices as columns. A price keeps its position, or slot, for good: a removed one leaves
 * a slot whose `baseCurrency` is 0.
 */

/** Brands, category paths and tags as typed, by id. Ids start at 1, and the table only grows. */
export interface TermTable {
  /** One more than the highest id. */
  readonly size: number;
  text(id: number): string;
}

/** A list of term ids for each slot: `ids` from `starts[slot]` up to `starts[slot + 1]`. */
export interface TermLists {
  starts: Int32Array;
  ids: Int32Array;
}

export interface AttributeColumns {
  slots: number;
  /** A currency number, or 0 for a removed price. */
  baseCurrency: Int32Array;
  /** A term id, or 0 for none. */
  brand: Int32Array;
  categories: TermLists;
  tags: TermLists;
}

export const NO_COST: number = -1;

/** Whole ten-thousandths of the base currency. */
export interface AmountColumns {
  basePrice: Float64Array;
  cost: Float64Array;
}

export interface SkuLookup {
  /** The slot of this SKU, or -1. */
  find(sku: string): number;
}

export const REMOVED: number = 0;
export const PRICED: number = 1;
export const EXCLUDED: number = 2;
export const UNPRICED: number = 3;

export function statusName(status: number): 'priced' | 'excluded' | 'unpriced' {
  return status === PRICED ? 'priced' : status === EXCLUDED ? 'excluded' : 'unpriced';
}

/** A status and a selling currency in one number. A removed price's state is 0. */
export function stateOf(status: number, currency: number): number {
  return (currency << 2) | status;
}

export function statusOfState(state: number): number {
  return state & 3;
}

export function currencyOfState(state: number): number {
  return state >> 2;
}

/** What pricing works out. Prices are in minor units of the selling currency, and 0 unless priced. */
export interface ResultColumns {
  state: Int32Array;
  price: Float64Array;
  regularPrice: Float64Array;
  /**
   * 0 unless `price < regularPrice`. Otherwise a positive hash of the ids and terms of the discounts
   * that lowered it, by which the catalogue tells when the present discounts began.
   */
  discounts: Int32Array;
}

export interface PricingInputs {
  channel: string;
  vBucket: number;
  attributes: AttributeColumns;
  amounts: AmountColumns;
  /** May be left out where `needsSkus` says so. */
  skus?: SkuLookup;
}
