import type { ResultColumns } from './columns.js';
import { type Market, NO_MARKET } from './markets.js';
import { CURRENCY, DISCOUNT, EXCLUSION, FEE, FIXED_PRICE, FLOOR, MARKUP, ROUNDING, TAX } from './rule.js';
import { SLICE_ROWS } from './scopes/block-scan.js';
import { RowList } from './scopes/matches.js';

/**
 * A run of a block's prices while they are calculated, as columns. Each step of the calculation is one
 * short loop over them, which runs several times faster than taking each price through all the steps.
 * The values between steps stay here, for explanations and previews to read. Amounts are in minor units.
 */
export class Slice implements ResultColumns {
  /** The slot of row 0. */
  from = 0;
  rows = 0;
  readonly markets: Market[] = Array.from({ length: SLICE_ROWS }, () => NO_MARKET);

  /** The winning match of each role and row, at `role × SLICE_ROWS + row`. Rates are in the market. */
  readonly winners: Int32Array = new Int32Array((DISCOUNT + 1) * SLICE_ROWS);
  readonly markup: Int32Array = this.winnersOf(MARKUP);
  readonly fee: Int32Array = this.winnersOf(FEE);
  readonly tax: Int32Array = this.winnersOf(TAX);
  readonly rounding: Int32Array = this.winnersOf(ROUNDING);
  readonly fixedPrice: Int32Array = this.winnersOf(FIXED_PRICE);
  readonly floor: Int32Array = this.winnersOf(FLOOR);
  readonly exclusion: Int32Array = this.winnersOf(EXCLUSION);
  readonly currency: Int32Array = this.winnersOf(CURRENCY);
  readonly discount: Int32Array = this.winnersOf(DISCOUNT);
  /** Every discount that matches and is for the selling currency. */
  readonly discountMatches: RowList = new RowList();

  readonly grossPrice: Float64Array = new Float64Array(SLICE_ROWS);
  /** The fixed price, or else the gross price moved to an allowed one. */
  readonly listPrice: Float64Array = new Float64Array(SLICE_ROWS);
  /** What the floor demands, or 0. */
  readonly least: Float64Array = new Float64Array(SLICE_ROWS);
  /** 1 where discounts apply: the price has a regular price that is not a contract price. */
  readonly isOpen: Uint8Array = new Uint8Array(SLICE_ROWS);
  /** After the discounts and their ending, before the floor. */
  readonly discounted: Float64Array = new Float64Array(SLICE_ROWS);

  readonly state: Int32Array = new Int32Array(SLICE_ROWS);
  readonly regularPrice: Float64Array = new Float64Array(SLICE_ROWS);
  readonly price: Float64Array = new Float64Array(SLICE_ROWS);
  readonly discounts: Int32Array = new Int32Array(SLICE_ROWS);

  winnersOf(role: number): Int32Array {
    return this.winners.subarray(role * SLICE_ROWS, (role + 1) * SLICE_ROWS);
  }

  copyTo(results: ResultColumns): void {
    for (const column of ['state', 'regularPrice', 'price', 'discounts'] as const) {
      results[column].set(this[column].subarray(0, this.rows), this.from);
    }
  }
}
