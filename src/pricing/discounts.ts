import { allowedBelow, lift } from './allowed-prices.js';
import { estimateHalfUp, UNDECIDED } from './factor.js';
import { halfUp, times, whole } from './fraction.js';
import { AMOUNT_OFF, DISCOUNT, PERCENT_OFF, SALE_PRICE } from './rule.js';
import { NONE, type RuleTable } from './rule-table.js';
import { SLICE_ROWS } from './scopes/block-scan.js';
import { grown } from './scopes/folded-terms.js';
import { slice } from './slice.js';

/** A discounted price takes the allowed price below it where that is at most 2% of the regular price away. */
const ENDING_REACH = 50;
const END = -1;

/** Told of each discount that is applied, by its rule's number, and of the price after it. */
export type DiscountListener = (row: number, rule: number, price: number) => void;

const { discountMatches, isOpen, regularPrice, rounding, least } = slice;
const { discount: winners, discounted, price: prices, discounts } = slice;
/** The rows that any discount applies to. */
const discountedRows = new Int32Array(SLICE_ROWS);
/** Each row's stacked discounts, in precedence: a list that is linked through `discountMatches`. */
const firstStacked = new Int32Array(SLICE_ROWS);
let nextStacked: Int32Array = new Int32Array(SLICE_ROWS);

/** A price in minor units after one discount. It is never higher. */
export function afterDiscount(table: RuleTable, rule: number, price: number): number {
  const variant = table.variant[rule];
  if (variant !== PERCENT_OFF) {
    return variant === AMOUNT_OFF
      ? Math.max(0, price - table.amount[rule])
      : Math.min(price, table.amount[rule]);
  }
  const rounded = estimateHalfUp(price * table.factor[rule], table.denominator[rule]);
  return rounded === UNDECIDED ? exactlyAfterPercent(table, rule, price) : rounded;
}

function exactlyAfterPercent(table: RuleTable, rule: number, price: number): number {
  return Number(halfUp(times(whole(price), table.rules[rule].factor.exact)));
}

/** Takes each row from its regular price to its price. */
export function applyDiscounts(table: RuleTable, listener?: DiscountListener): void {
  const regularPrices = regularPrice.subarray(0, slice.rows);
  prices.set(regularPrices);
  discounted.set(regularPrices);
  discounts.fill(0, 0, slice.rows);
  winners.fill(NONE, 0, slice.rows);
  firstStacked.fill(END, 0, slice.rows);
  finishRows(table, chooseDiscounts(table), listener);
}

/** Leaves each row's winner in `discount` and its result in `discounted`. Returns the count of such rows. */
function chooseDiscounts(table: RuleTable): number {
  const { rows, values: matches, length } = discountMatches;
  const { role, priority } = table;
  nextStacked = grown(nextStacked, length);
  let count = 0;
  for (let at = 0; at < length; at++) {
    const row = rows[at];
    if (isOpen[row] === 0) continue;
    const leader = winners[row];
    if (leader === NONE && firstStacked[row] === END) discountedRows[count++] = row;
    const rule = matches[at];
    if (role[rule] !== DISCOUNT) {
      stack(table, row, at);
      continue;
    }
    const price = afterDiscount(table, rule, regularPrice[row]);
    if (leader !== NONE) {
      const lead = priority[rule] - priority[leader] || discounted[row] - price;
      if (lead < 0 || (lead === 0 && rule <= leader)) continue;
    }
    winners[row] = rule;
    discounted[row] = price;
  }
  return count;
}

/** A setting that matches by two tags or categories applies once, at the better of its ranks. */
function stack(table: RuleTable, row: number, added: number): void {
  const { values: matches } = discountMatches;
  const rule = matches[added];
  const { id } = table;
  let before = END;
  let after = firstStacked[row];
  for (; after !== END && rule <= matches[after]; after = nextStacked[after]) {
    if (id[matches[after]] === id[rule]) return;
    before = after;
  }
  nextStacked[added] = after;
  if (before === END) firstStacked[row] = added;
  else nextStacked[before] = added;
  // Further on, the same setting can only be at a shallower category.
  if (!table.rules[rule].selector.category) return;
  for (before = added; after !== END; before = after, after = nextStacked[after]) {
    if (id[matches[after]] === id[rule]) nextStacked[before] = nextStacked[after];
  }
}

function finishRows(table: RuleTable, count: number, listener?: DiscountListener): void {
  const { values: matches } = discountMatches;
  const { hash: hashes, variant, step: steps, ending: endings } = table;
  for (let index = 0; index < count; index++) {
    const row = discountedRows[index];
    const regular = regularPrice[row];
    let price = discounted[row];
    let lastToLower = winners[row];
    let hash = price < regular ? hashes[lastToLower] : 0;
    if (listener && lastToLower !== NONE) listener(row, lastToLower, price);
    for (let at = firstStacked[row]; at !== END; at = nextStacked[at]) {
      const rule = matches[at];
      const lowered = afterDiscount(table, rule, price);
      listener?.(row, rule, lowered);
      if (lowered === price) continue;
      price = lowered;
      lastToLower = rule;
      hash = (hash + hashes[rule]) | 0;
    }
    if (price === regular) continue;

    const step = steps[rounding[row]];
    const ending = endings[rounding[row]];
    const below = allowedBelow(price, step, ending);
    if (variant[lastToLower] !== SALE_PRICE && below > 0 && (price - below) * ENDING_REACH <= regular)
      price = below;
    discounted[row] = price;
    const lifted = lift(price, least[row], step, ending);
    if (lifted >= regular) continue;
    prices[row] = lifted;
    discounts[row] = hash & 0x7fffffff || 1;
  }
}
