import { lift, roundToAllowed } from './allowed-prices.js';
import { EXCLUDED, PRICED, REMOVED, stateOf, UNPRICED } from './columns.js';
import { NO_MARKET } from './markets.js';
import { FINAL } from './rule.js';
import { NONE, type RuleTable } from './rule-table.js';
import { scopeOfMatch } from './scopes/matches.js';
import type { Slice } from './slice.js';

/** Settles each row's state and regular price. */
export function calculateRegularPrices(slice: Slice, table: RuleTable): void {
  const { rows, markets, exclusion, fixedPrice, rounding, grossPrice, listPrice, least } = slice;
  const { state, regularPrice, isOpen } = slice;
  const { amount, ending: endings, variant } = table;
  for (let row = 0; row < rows; row++) {
    const market = markets[row];
    const fixed = scopeOfMatch(fixedPrice[row]);
    if (market.conversion === undefined || exclusion[row] !== NONE || variant[fixed] === FINAL) {
      stopEarly(slice, table, row);
      continue;
    }
    const rule = scopeOfMatch(rounding[row]);
    const step = amount[rule] || 1;
    const ending = endings[rule];
    const listed =
      fixed === NONE ? roundToAllowed(grossPrice[row], step, ending, variant[rule]) : amount[fixed];
    const regular = lift(listed, least[row], step, ending);
    const fits = regular < market.limit;
    listPrice[row] = listed;
    state[row] = stateOf(fits ? PRICED : UNPRICED, market.currency);
    regularPrice[row] = fits ? regular : 0;
    isOpen[row] = fits ? 1 : 0;
  }
}

function stopEarly(slice: Slice, table: RuleTable, row: number): void {
  const market = slice.markets[row];
  const fixed = table.ruleOf(slice.fixedPrice[row]);
  let status = fixed.variant === FINAL ? PRICED : UNPRICED;
  if (slice.exclusion[row] !== NONE) status = EXCLUDED;
  if (market === NO_MARKET) status = REMOVED;
  slice.state[row] = stateOf(status, market.currency);
  slice.regularPrice[row] = status === PRICED ? fixed.amount : 0;
  slice.isOpen[row] = 0;
}
