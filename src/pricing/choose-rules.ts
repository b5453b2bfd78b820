import { appendTo } from '../append-to.js';
import { type ChannelMarkets, type Market, NO_MARKET } from './markets.js';
import { ANY_CURRENCY, CURRENCY, DISCOUNT, EXCHANGE_RATE, type Rule } from './rule.js';
import type { RuleTable } from './rule-table.js';
import { SLICE_ROWS } from './scopes/block-scan.js';
import { found } from './scopes/row-list.js';
import { slice } from './slice.js';

const { baseCurrency, currency, sellingCurrency, winners, discountMatches } = slice;
const { matches } = found;
const unusualRows = new Int32Array(SLICE_ROWS);

/**
 * Gives each row its market and the winner of each role but discounts, which compete on the regular
 * price. The scan must have found the rules that the rows match beyond their channel's.
 */
export function chooseRules(table: RuleTable, channel: ChannelMarkets): void {
  // The selling currency comes first, since it decides which other rules apply.
  currency.fill(channel.currencyWinner, 0, slice.rows);
  const ownRates = table.splitsMarkets ? chooseCurrencies(table) : [];
  const marketAt = (row: number): Market => {
    const base = baseCurrency[row];
    return base === 0 ? NO_MARKET : channel.market(base, table.currency[currency[row]] || base);
  };
  // Nearly every row has the first one's market, so that is filled in at once and the others are put right.
  slice.setMarkets(marketAt(0));
  const count = findUnusualRows();
  for (let at = 0; at < count; at++) slice.setMarket(unusualRows[at], marketAt(unusualRows[at]));
  for (const [row, rates] of ownRates) {
    if (slice.marketOf(row) !== NO_MARKET)
      slice.setMarket(row, channel.withRates(slice.marketOf(row), rates));
  }
  takeChannelDiscounts();
  takeOwnRules(table);
}

/** Returns the rates that rows match beyond their channel's. */
function chooseCurrencies(table: RuleTable): Map<number, Rule[]> {
  const { rows, values: rules, length } = matches;
  const ownRates = new Map<number, Rule[]>();
  for (let at = 0; at < length; at++) {
    const rule = rules[at];
    const role = table.role[rule];
    if (role === EXCHANGE_RATE) appendTo(ownRates, rows[at], table.rules[rule]);
    else if (role === CURRENCY) currency[rows[at]] = Math.max(rule, currency[rows[at]]);
  }
  return ownRates;
}

function findUnusualRows(): number {
  const { rows } = slice;
  const usualBase = baseCurrency[0];
  const usualWinner = currency[0];
  let count = 0;
  for (let row = 1; row < rows; row++) {
    if (baseCurrency[row] !== usualBase || currency[row] !== usualWinner) unusualRows[count++] = row;
  }
  return count;
}

function takeChannelDiscounts(): void {
  const { rows, markets } = slice;
  discountMatches.length = 0;
  if (markets.every(({ discounts }) => discounts.length === 0)) return;
  for (let row = 0; row < rows; row++) {
    const { discounts } = slice.marketOf(row);
    for (let at = 0; at < discounts.length; at++) discountMatches.push(row, discounts[at]);
  }
}

/** A match's role, and whether it wins, are too random for the processor to predict, so neither is a branch. */
function takeOwnRules(table: RuleTable): void {
  const { rows, values: rules, length } = matches;
  const { role: roles, currency: currencies } = table;
  discountMatches.reserve(length);
  const { rows: discountRows, values: discounts } = discountMatches;
  let discounted = discountMatches.length;
  for (let at = 0; at < length; at++) {
    const row = rows[at];
    const rule = rules[at];
    const only = currencies[rule];
    if ((Number(only === ANY_CURRENCY) | Number(only === sellingCurrency[row])) === 0) continue;
    const role = roles[rule];
    const place = role * SLICE_ROWS + row;
    const lead = winners[place] - rule;
    winners[place] = rule + (lead & ~(lead >> 31));
    discountRows[discounted] = row;
    discounts[discounted] = rule;
    discounted += Number(role >= DISCOUNT);
  }
  discountMatches.length = discounted;
}
