import { NO_COST, PRICED, statusOfState } from './columns.js';
import { estimateCeiling, estimateHalfUp, type Factor, ONE, UNDECIDED } from './factor.js';
import { ceiling, type Fraction, halfUp, inverse, plus, times, whole } from './fraction.js';
import { NONE, type RuleTable } from './rule-table.js';
import { scopeOfMatch } from './scopes/matches.js';
import type { Slice } from './slice.js';

/** So far above every limit that no rounding brings it back, yet low enough for sums to stay exact. */
const FAR_TOO_HIGH = 4e15;

/** `(amount × rate × margin + fee) × (1 + tax/100)` after each operation, in ten-thousandths. */
export function exactGross(
  slice: Slice,
  table: RuleTable,
  row: number,
  amount: number,
  margin: Factor,
): Record<'withMargin' | 'withFee' | 'withTax', Fraction> {
  const rate = slice.markets[row].conversion ?? ONE;
  const withMargin = times(times(whole(amount), rate.exact), margin.exact);
  const withFee = plus(withMargin, whole(table.ruleOf(slice.fee[row]).amount));
  return { withMargin, withFee, withTax: times(withFee, table.ruleOf(slice.tax[row]).factor.exact) };
}

/**
 * Fills in `grossPrice`, rounded half up, and `least`, rounded up. Doubles decide wherever they provably
 * can. Rows without a rate are left as they were.
 */
export function calculateGross(
  slice: Slice,
  table: RuleTable,
  basePrices: Float64Array,
  costs: Float64Array,
): void {
  const { from, rows, markets, markup, floor, fee, tax, grossPrice, least } = slice;
  const { factor, denominator, amount } = table;
  for (let row = 0; row < rows; row++) {
    const { conversion, unit } = markets[row];
    if (conversion === undefined) continue;
    const taxRule = scopeOfMatch(tax[row]);
    const scale = factor[taxRule] / unit;
    const shared = conversion.denominator * denominator[taxRule] * unit;
    const feeAmount = amount[scopeOfMatch(fee[row])];

    const basePrice = basePrices[from + row];
    const markupRule = scopeOfMatch(markup[row]);
    const estimate = (basePrice * conversion.value * factor[markupRule] + feeAmount) * scale;
    const rounded = estimateHalfUp(estimate, shared * denominator[markupRule]);
    grossPrice[row] = rounded;
    if (rounded === UNDECIDED)
      grossPrice[row] = roundExactly(slice, table, row, basePrice, markupRule, halfUp);

    const cost = costs[from + row];
    least[row] = 0;
    if (floor[row] === NONE || cost === NO_COST) continue;
    const floorRule = scopeOfMatch(floor[row]);
    const leastEstimate = (cost * conversion.value * factor[floorRule] + feeAmount) * scale;
    const roundedUp = estimateCeiling(leastEstimate, shared * denominator[floorRule]);
    least[row] = roundedUp;
    if (roundedUp === UNDECIDED) least[row] = roundExactly(slice, table, row, cost, floorRule, ceiling);
  }
}

/** Whether a calculated row's price is less than its cost, converted and with its fee and tax. */
export function isUnderCost(slice: Slice, table: RuleTable, row: number, cost: number): boolean {
  const { conversion, unit } = slice.markets[row];
  if (cost === NO_COST || conversion === undefined || statusOfState(slice.state[row]) !== PRICED)
    return false;
  const tax = scopeOfMatch(slice.tax[row]);
  const estimate =
    ((cost * conversion.value + table.amount[scopeOfMatch(slice.fee[row])]) * table.factor[tax]) / unit;
  const least = estimateCeiling(estimate, conversion.denominator * table.denominator[tax] * unit);
  return (
    slice.price[row] < (least === UNDECIDED ? roundExactly(slice, table, row, cost, NONE, ceiling) : least)
  );
}

function roundExactly(
  slice: Slice,
  table: RuleTable,
  row: number,
  amount: number,
  marginRule: number,
  round: (value: Fraction) => bigint,
): number {
  const { withTax } = exactGross(slice, table, row, amount, table.rules[marginRule].factor);
  return Math.min(Number(round(times(withTax, inverse(whole(slice.markets[row].unit))))), FAR_TOO_HIGH);
}
