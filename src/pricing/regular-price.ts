import { lift, roundToAllowed } from './allowed-prices.js';
import { EXCLUDED, PRICED, REMOVED, stateOf, UNPRICED } from './columns.js';
import { NO_MARKET } from './markets.js';
import { FINAL } from './rule.js';
import { NONE, type RuleTable } from './rule-table.js';
import { SLICE_ROWS } from './scopes/block-scan.js';
import { slice } from './slice.js';

const { limit, sellingCurrency, exclusion, fixedPrice, rounding, grossPrice, listPrice, least } = slice;
const { state, regularPrice, isOpen } = slice;
/** The rows that have no regular price, or a contract price. */
const closedRows = new Int32Array(SLICE_ROWS);

/** Settles each row's state and regular price. */
export function calculateRegularPrices(table: RuleTable): void {
  isOpen.fill(1, 0, slice.rows);
  const closed = priceOpenRows(table);
  for (let at = 0; at < closed; at++) close(table, closedRows[at]);
}

/** Returns the count of the other rows. */
function priceOpenRows(table: RuleTable): number {
  const { rows } = slice;
  const { amount, step: steps, ending: endings, variant } = table;
  let closed = 0;
  for (let row = 0; row < rows; row++) {
    const fixed = fixedPrice[row];
    const rule = rounding[row];
    const step = steps[rule];
    const ending = endings[rule];
    const listed =
      fixed === NONE ? roundToAllowed(grossPrice[row], step, ending, variant[rule]) : amount[fixed];
    const regular = lift(listed, least[row], step, ending);
    listPrice[row] = listed;
    regularPrice[row] = regular;
    state[row] = stateOf(PRICED, sellingCurrency[row]);
    if (regular >= limit[row] || exclusion[row] !== NONE || (fixed !== NONE && variant[fixed] === FINAL))
      closedRows[closed++] = row;
  }
  return closed;
}

function close(table: RuleTable, row: number): void {
  const market = slice.marketOf(row);
  const fixed = table.rules[fixedPrice[row]];
  let status = fixed.variant === FINAL ? PRICED : UNPRICED;
  if (exclusion[row] !== NONE) status = EXCLUDED;
  if (market === NO_MARKET) status = REMOVED;
  state[row] = stateOf(status, market.currency);
  regularPrice[row] = status === PRICED ? fixed.amount : 0;
  isOpen[row] = 0;
}
