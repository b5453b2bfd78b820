import { NO_COST, PRICED, statusOfState } from './columns.js';
import {
  estimateCeiling,
  estimateHalfUp,
  type Factor,
  isClearOfHalf,
  isClearOfWhole,
  ONE,
  UNDECIDED,
} from './factor.js';
import { ceiling, type Fraction, halfUp, inverse, plus, times, whole } from './fraction.js';
import { NONE, type RuleTable } from './rule-table.js';
import { SLICE_ROWS } from './scopes/block-scan.js';
import { slice } from './slice.js';

/** So far above every limit that no rounding brings it back, yet low enough for sums to stay exact. */
const FAR_TOO_HIGH = 4e15;

const { basePrice: basePrices, cost: costs, rate: rates, perUnit } = slice;
const { markup, floor, fee, tax, grossPrice, least } = slice;
const doubtfulRows = new Int32Array(SLICE_ROWS);

const HALF_UP = { estimate: estimateHalfUp, exact: halfUp };
const CEILING = { estimate: estimateCeiling, exact: ceiling };

/** `(amount × rate × margin + fee) × (1 + tax/100)` after each operation, in ten-thousandths. */
export function exactGross(
  table: RuleTable,
  row: number,
  amount: number,
  margin: Factor,
): Record<'withMargin' | 'withFee' | 'withTax', Fraction> {
  const rate = slice.marketOf(row).conversion ?? ONE;
  const withMargin = times(times(whole(amount), rate.exact), margin.exact);
  const withFee = plus(withMargin, whole(table.rules[fee[row]].amount));
  return { withMargin, withFee, withTax: times(withFee, table.rules[tax[row]].factor.exact) };
}

/**
 * Fills in `grossPrice`, rounded half up, and `least`, rounded up. Doubles decide wherever they provably
 * can. For rows without a rate, both mean nothing.
 */
export function calculateGross(table: RuleTable): void {
  const doubts = estimateGross(table);
  for (let at = 0; at < doubts; at++) {
    const row = doubtfulRows[at];
    if (grossPrice[row] < 0)
      grossPrice[row] = settle(table, row, basePrices[row], markup[row], -grossPrice[row], HALF_UP);
    if (least[row] < 0) least[row] = settle(table, row, costs[row], floor[row], -least[row], CEILING);
  }
}

/** An estimate that is too near a boundary to round is left in place, negated. Returns the count of such rows. */
function estimateGross(table: RuleTable): number {
  const { rows } = slice;
  const { factor, amount } = table;
  let doubts = 0;
  for (let row = 0; row < rows; row++) {
    const scale = factor[tax[row]] * perUnit[row];
    const rate = rates[row] * scale;
    const feeAmount = amount[fee[row]] * scale;
    const estimate = basePrices[row] * rate * factor[markup[row]] + feeAmount;
    const cost = costs[row];
    const leastEstimate =
      floor[row] === NONE || cost === NO_COST ? 0 : cost * rate * factor[floor[row]] + feeAmount;
    const isSure = isClearOfHalf(estimate);
    const isLeastSure = isClearOfWhole(leastEstimate) || leastEstimate === 0;
    grossPrice[row] = isSure ? Math.floor(estimate + 0.5) : -estimate;
    least[row] = isLeastSure ? Math.ceil(leastEstimate) : -leastEstimate;
    if (!(isSure && isLeastSure)) doubtfulRows[doubts++] = row;
  }
  return doubts;
}

/** Whether a calculated row's price is less than its cost, converted and with its fee and tax. */
export function isUnderCost(table: RuleTable, row: number): boolean {
  const cost = costs[row];
  const { conversion, unit } = slice.marketOf(row);
  if (cost === NO_COST || conversion === undefined || statusOfState(slice.state[row]) !== PRICED)
    return false;
  const estimate = ((cost * conversion.value + table.amount[fee[row]]) * table.factor[tax[row]]) / unit;
  return slice.price[row] < settle(table, row, cost, NONE, estimate, CEILING);
}

/** Rounds an estimate that may be near a boundary: by its denominator if that decides, or else by fractions. */
function settle(
  table: RuleTable,
  row: number,
  amount: number,
  marginRule: number,
  estimate: number,
  round: typeof HALF_UP,
): number {
  const { conversion = ONE, unit } = slice.marketOf(row);
  const { denominator } = table;
  const shared = conversion.denominator * denominator[tax[row]] * unit;
  const rounded = round.estimate(estimate, shared * denominator[marginRule]);
  if (rounded !== UNDECIDED) return rounded;
  const { withTax } = exactGross(table, row, amount, table.rules[marginRule].factor);
  return Math.min(Number(round.exact(times(withTax, inverse(whole(unit))))), FAR_TOO_HIGH);
}
