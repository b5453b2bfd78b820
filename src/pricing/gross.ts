import { NO_COST, PRICED, statusOfState } from './columns.js';
import { estimateCeiling, estimateHalfUp, type Factor, ONE, UNDECIDED } from './factor.js';
import { ceiling, type Fraction, halfUp, inverse, plus, times, whole } from './fraction.js';
import { NONE, type RuleTable } from './rule-table.js';
import { scopeOfMatch } from './scopes/matches.js';
import type { Slice } from './slice.js';

/** So far above every limit that no rounding brings it back, yet low enough for sums to stay exact. */
const FAR_TOO_HIGH = 4e15;
/** Most estimates are far from a boundary, and round without the cost of finding their denominator. */
const UNKNOWN_DENOMINATOR = Number.POSITIVE_INFINITY;

const HALF_UP = { estimate: estimateHalfUp, exact: halfUp };
const CEILING = { estimate: estimateCeiling, exact: ceiling };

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
  const { factor, amount } = table;
  for (let row = 0; row < rows; row++) {
    const { conversion, perUnit } = markets[row];
    if (conversion === undefined) continue;
    const scale = factor[scopeOfMatch(tax[row])] * perUnit;
    const rate = conversion.value * scale;
    const feeAmount = amount[scopeOfMatch(fee[row])] * scale;

    const basePrice = basePrices[from + row];
    const markupRule = scopeOfMatch(markup[row]);
    const estimate = basePrice * rate * factor[markupRule] + feeAmount;
    const rounded = estimateHalfUp(estimate, UNKNOWN_DENOMINATOR);
    grossPrice[row] =
      rounded === UNDECIDED ? settle(slice, table, row, basePrice, markupRule, estimate, HALF_UP) : rounded;

    const cost = costs[from + row];
    if (floor[row] === NONE || cost === NO_COST) {
      least[row] = 0;
      continue;
    }
    const floorRule = scopeOfMatch(floor[row]);
    const leastEstimate = cost * rate * factor[floorRule] + feeAmount;
    const roundedUp = estimateCeiling(leastEstimate, UNKNOWN_DENOMINATOR);
    least[row] =
      roundedUp === UNDECIDED
        ? settle(slice, table, row, cost, floorRule, leastEstimate, CEILING)
        : roundedUp;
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
  return slice.price[row] < settle(slice, table, row, cost, NONE, estimate, CEILING);
}

/** Rounds an estimate that may be near a boundary: by its denominator if that decides, or else by fractions. */
function settle(
  slice: Slice,
  table: RuleTable,
  row: number,
  amount: number,
  marginRule: number,
  estimate: number,
  round: typeof HALF_UP,
): number {
  const { conversion = ONE, unit } = slice.markets[row];
  const { denominator } = table;
  const shared = conversion.denominator * denominator[scopeOfMatch(slice.tax[row])] * unit;
  const rounded = round.estimate(estimate, shared * denominator[marginRule]);
  if (rounded !== UNDECIDED) return rounded;
  const { withTax } = exactGross(slice, table, row, amount, table.rules[marginRule].factor);
  return Math.min(Number(round.exact(times(withTax, inverse(whole(unit))))), FAR_TOO_HIGH);
}
