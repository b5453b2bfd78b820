import type { Outcome } from '../../schemas/preview.js';
import {
  currencyOfState,
  PRICED,
  type PricingInputs,
  type ResultColumns,
  statusName,
  statusOfState,
} from '../pricing/columns.js';
import { currencyCode } from '../pricing/currency.js';
import { formatMinor } from '../pricing/decimal.js';
import { isUnderCost } from '../pricing/gross.js';
import type { Pricer } from '../pricing/pricer.js';
import type { Conversion } from '../pricing/rates.js';
import type { Slice } from '../pricing/slice.js';
import type { Allocator } from '../storage/allocator.js';

export const AT_FLOOR: number = 1;
export const UNDER_COST: number = 2;

/** Some prices under one rulebook: before a change, or after it. */
export interface PricedSide extends ResultColumns {
  flags: Int32Array;
  /** The gap between allowed prices, in minor units. */
  step: Float64Array;
  conversions: (Conversion | undefined)[];
}

export function priceSide(
  pricer: Pricer,
  inputs: PricingInputs,
  memory: Allocator,
  visit?: (slice: Slice) => void,
): PricedSide {
  const { slots } = inputs.attributes;
  const side: PricedSide = {
    state: memory.ints(slots),
    price: memory.floats(slots),
    regularPrice: memory.floats(slots),
    discounts: memory.ints(slots),
    flags: memory.ints(slots),
    step: memory.floats(slots),
    conversions: new Array(slots),
  };
  pricer.inspect(inputs, (slice) => {
    slice.copyTo(side);
    describeRows(slice, pricer, side);
    visit?.(slice);
  });
  return side;
}

function describeRows(slice: Slice, { table }: Pricer, side: PricedSide): void {
  const { from, rows, rounding, isOpen, least, listPrice, discounted } = slice;
  const { flags, step, conversions } = side;
  for (let row = 0; row < rows; row++) {
    const isAtFloor = isOpen[row] === 1 && Math.min(listPrice[row], discounted[row]) < least[row];
    const underCost = isUnderCost(table, row);
    flags[from + row] = (isAtFloor ? AT_FLOOR : 0) | (underCost ? UNDER_COST : 0);
    step[from + row] = table.step[rounding[row]];
    conversions[from + row] = slice.marketOf(row).conversion;
  }
}

export function differs(before: ResultColumns, after: ResultColumns, row: number): boolean {
  return (
    before.price[row] !== after.price[row] ||
    before.state[row] !== after.state[row] ||
    before.regularPrice[row] !== after.regularPrice[row]
  );
}

export function outcomeOf({ state, price, regularPrice }: ResultColumns, row: number): Outcome {
  const status = statusOfState(state[row]);
  const currency = currencyOfState(state[row]);
  return {
    status: statusName(status),
    currency: currencyCode(currency),
    price: status === PRICED ? formatMinor(price[row], currency) : null,
    regularPrice: status === PRICED ? formatMinor(regularPrice[row], currency) : null,
  };
}

/** To 2 decimals, where the two prices can be compared. */
export function percentOf(before: ResultColumns, after: ResultColumns, row: number): number | null {
  const old = before.price[row];
  if (old === 0 || before.state[row] !== after.state[row]) return null;
  return Math.round(((after.price[row] - old) * 10_000) / old) / 100 || 0;
}
