import type { PricingInputs, ResultColumns } from './columns.js';
import type { Market } from './markets.js';
import {
  CURRENCY,
  DISCOUNT,
  EXCLUSION,
  FEE,
  FIXED_PRICE,
  FLOOR,
  MARKUP,
  ROUNDING,
  STACKED_DISCOUNT,
  TAX,
} from './rule.js';
import { SLICE_ROWS } from './scopes/block-scan.js';
import { RowList } from './scopes/row-list.js';

/**
 * A run of a block's prices while they are calculated, as columns. Each step of the calculation is one
 * short loop over them, which runs several times faster than taking each price through all the steps.
 * The values between steps stay here, for explanations and previews to read. Amounts are in minor units.
 */
class Slice implements ResultColumns {
  /** The slot of row 0. */
  from = 0;
  rows = 0;
  readonly baseCurrency: Int32Array = new Int32Array(SLICE_ROWS);
  /** Like the cost, in ten-thousandths. */
  readonly basePrice: Float64Array = new Float64Array(SLICE_ROWS);
  readonly cost: Float64Array = new Float64Array(SLICE_ROWS);

  /** Those that its rows have. The columns after it hold each row's market's fields. */
  markets: Market[] = [];
  private readonly marketNumber: Int32Array = new Int32Array(SLICE_ROWS);
  readonly sellingCurrency: Int32Array = new Int32Array(SLICE_ROWS);
  readonly rate: Float64Array = new Float64Array(SLICE_ROWS);
  readonly perUnit: Float64Array = new Float64Array(SLICE_ROWS);
  readonly limit: Float64Array = new Float64Array(SLICE_ROWS);

  /** The winning rule of each role and row, at `role × SLICE_ROWS + row`. Rates are in the market. */
  readonly winners: Int32Array = new Int32Array((STACKED_DISCOUNT + 1) * SLICE_ROWS);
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

  load({ attributes, amounts }: PricingInputs, from: number, to: number): void {
    this.from = from;
    this.rows = to - from;
    this.baseCurrency.set(attributes.baseCurrency.subarray(from, to));
    this.basePrice.set(amounts.basePrice.subarray(from, to));
    this.cost.set(amounts.cost.subarray(from, to));
  }

  marketOf(row: number): Market {
    return this.markets[this.marketNumber[row]];
  }

  /** Gives every row this market, and the winners that come with it. */
  setMarkets(market: Market): void {
    const { rows, winners } = this;
    this.markets = [market];
    this.marketNumber.fill(0, 0, rows);
    this.sellingCurrency.fill(market.currency, 0, rows);
    this.rate.fill(market.rate, 0, rows);
    this.perUnit.fill(market.perUnit, 0, rows);
    this.limit.fill(market.limit, 0, rows);
    for (let role = 0; role < CURRENCY; role++) {
      winners.fill(market.winners[role], role * SLICE_ROWS, role * SLICE_ROWS + rows);
    }
  }

  setMarket(row: number, market: Market): void {
    this.marketNumber[row] = this.markets.push(market) - 1;
    this.sellingCurrency[row] = market.currency;
    this.rate[row] = market.rate;
    this.perUnit[row] = market.perUnit;
    this.limit[row] = market.limit;
    for (let role = 0; role < CURRENCY; role++) this.winners[role * SLICE_ROWS + row] = market.winners[role];
  }

  winnersOf(role: number): Int32Array {
    return this.winners.subarray(role * SLICE_ROWS, (role + 1) * SLICE_ROWS);
  }

  copyTo(results: ResultColumns): void {
    for (const column of ['state', 'regularPrice', 'price', 'discounts'] as const) {
      results[column].set(this[column].subarray(0, this.rows), this.from);
    }
  }
}

export type { Slice };

/**
 * Pricing never waits, so one slice serves a whole thread. Each step keeps the columns that it uses in
 * constants of its module: V8 then compiles their addresses into the loop, and not a look-up for each row.
 * For the same reason, loops leave rare rows to a second pass and call nothing that cannot be inlined.
 */
export const slice: Slice = new Slice();
