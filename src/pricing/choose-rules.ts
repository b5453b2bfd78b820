import { appendTo } from '../append-to.js';
import { type ChannelMarkets, NO_MARKET } from './markets.js';
import { ANY_CURRENCY, CURRENCY, DISCOUNT, EXCHANGE_RATE, type Ranked } from './rule.js';
import { NONE, type RuleTable } from './rule-table.js';
import { SLICE_ROWS } from './scopes/block-scan.js';
import { type RowList, scopeOfMatch } from './scopes/matches.js';
import type { Slice } from './slice.js';

/**
 * Gives each row its market and the winner of each role but discounts, which compete on the regular
 * price. `matches` are those that the rows have beyond their channel's.
 */
export function chooseRules(
  slice: Slice,
  table: RuleTable,
  channel: ChannelMarkets,
  baseCurrencies: Int32Array,
  matches: RowList,
): void {
  // The selling currency comes first, since it decides which other rules apply.
  const ownRates = chooseCurrencies(slice, table, channel, matches);
  chooseMarkets(slice, table, channel, baseCurrencies);
  for (const [row, rates] of ownRates) {
    if (slice.markets[row] !== NO_MARKET) slice.markets[row] = channel.withRates(slice.markets[row], rates);
  }
  takeChannelRules(slice);
  takeOwnRules(slice, table, matches);
}

/** Returns the rates that rows match beyond their channel's. */
function chooseCurrencies(
  slice: Slice,
  table: RuleTable,
  channel: ChannelMarkets,
  { rows, values, length }: RowList,
): Map<number, Ranked[]> {
  const { currency } = slice;
  const { role: roles } = table;
  const ownRates = new Map<number, Ranked[]>();
  currency.fill(channel.currencyWinner, 0, slice.rows);
  for (let at = 0; at < length; at++) {
    const match = values[at];
    const role = roles[scopeOfMatch(match)];
    if (role === EXCHANGE_RATE) appendTo(ownRates, rows[at], table.ranked(match));
    else if (role === CURRENCY && table.outranks(match, currency[rows[at]])) currency[rows[at]] = match;
  }
  return ownRates;
}

function chooseMarkets(
  slice: Slice,
  table: RuleTable,
  channel: ChannelMarkets,
  baseCurrencies: Int32Array,
): void {
  const { from, rows, markets, currency } = slice;
  let market = NO_MARKET;
  let lastBase = 0;
  let lastWinner = NONE;
  for (let row = 0; row < rows; row++) {
    const base = baseCurrencies[from + row];
    const winner = currency[row];
    if (base !== lastBase || winner !== lastWinner) {
      market = base === 0 ? NO_MARKET : channel.market(base, table.currency[scopeOfMatch(winner)] || base);
      lastBase = base;
      lastWinner = winner;
    }
    markets[row] = market;
  }
}

/** Nearly every row has the first one's market, so that is filled in at once and the others are put right. */
function takeChannelRules({ rows, markets, winners, discountMatches }: Slice): void {
  const usual = markets[0].winners;
  for (let role = 0; role < CURRENCY; role++) {
    winners.fill(usual[role], role * SLICE_ROWS, role * SLICE_ROWS + rows);
  }
  discountMatches.length = 0;
  for (let row = 0; row < rows; row++) {
    const { winners: own, discounts } = markets[row];
    if (own !== usual)
      for (let role = 0; role < CURRENCY; role++) winners[role * SLICE_ROWS + row] = own[role];
    for (let at = 0; at < discounts.length; at++) discountMatches.push(row, discounts[at]);
  }
}

function takeOwnRules(slice: Slice, table: RuleTable, { rows, values, length }: RowList): void {
  const { markets, winners, discountMatches } = slice;
  const { role: roles, currency: currencies } = table;
  for (let at = 0; at < length; at++) {
    const row = rows[at];
    const match = values[at];
    const role = roles[scopeOfMatch(match)];
    const currency = currencies[scopeOfMatch(match)];
    if (currency !== markets[row].currency && currency !== ANY_CURRENCY) continue;
    if (role >= DISCOUNT) discountMatches.push(row, match);
    else if (role < CURRENCY) {
      const place = role * SLICE_ROWS + row;
      if (table.outranks(match, winners[place])) winners[place] = match;
    }
  }
}
