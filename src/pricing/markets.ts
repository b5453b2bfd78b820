import { CURRENCY_NUMBERS } from './currency.js';
import { AMOUNT_LIMIT, minorPerMajor } from './decimal.js';
import { type Conversion, Rates } from './rates.js';
import { CURRENCY, DISCOUNT, EXCHANGE_RATE, type Rule } from './rule.js';
import { NONE, type RuleTable } from './rule-table.js';

/** What the prices of one channel share, where they have the same base currency and selling currency. */
export interface Market {
  readonly baseCurrency: number;
  readonly currency: number;
  /** Undefined where there is no rate. */
  readonly conversion: Conversion | undefined;
  /** The conversion's value, or 0. */
  readonly rate: number;
  /** Ten-thousandths in a minor unit of the selling currency. */
  readonly unit: number;
  /** Its inverse, since multiplying is quicker than dividing. */
  readonly perUnit: number;
  /** The lowest price that is too high, in minor units. Without a rate, every price is. */
  readonly limit: number;
  /** By role, the best of the rules that all of the channel matches. */
  readonly winners: Int32Array;
  /** The discounts that all of the channel matches, the last in precedence first. */
  readonly discounts: Int32Array;
}

function marketOf(
  baseCurrency: number,
  currency: number,
  conversion: Conversion | undefined,
  winners: Int32Array,
  discounts: Int32Array,
): Market {
  const perMajor = minorPerMajor(currency);
  const limit = conversion ? AMOUNT_LIMIT * perMajor : 0;
  return {
    baseCurrency,
    currency,
    conversion,
    rate: conversion?.value ?? 0,
    unit: 10_000 / perMajor,
    perUnit: perMajor / 10_000,
    limit,
    winners,
    discounts,
  };
}

/** That of removed prices. */
export const NO_MARKET: Market = marketOf(0, 0, undefined, new Int32Array(CURRENCY), new Int32Array(0));

export class ChannelMarkets {
  /** The `currency` rule that wins for the channel as a whole. */
  readonly currencyWinner: number;
  /** The last in precedence first. */
  private readonly matches: number[];
  private readonly rates: Rates;
  private readonly markets = new Map<number, Market>();

  /** `universal` are the numbers of the rules that match every price of the channel. */
  constructor(
    private readonly table: RuleTable,
    universal: readonly number[],
  ) {
    this.matches = universal.toSorted((a, b) => a - b);
    const inRole = (role: number): number[] => this.matches.filter((match) => table.role[match] === role);
    this.currencyWinner = inRole(CURRENCY).at(-1) ?? NONE;
    this.rates = new Rates(inRole(EXCHANGE_RATE).map((match) => table.rules[match]));
  }

  market(baseCurrency: number, currency: number): Market {
    const pair = baseCurrency * CURRENCY_NUMBERS + currency;
    let market = this.markets.get(pair);
    if (!market) {
      market = this.makeMarket(baseCurrency, currency);
      this.markets.set(pair, market);
    }
    return market;
  }

  /** The market of a price that matches rates of its own. */
  withRates({ baseCurrency, currency, winners, discounts }: Market, rates: readonly Rule[]): Market {
    const conversion = new Rates(rates, this.rates).conversion(baseCurrency, currency);
    return marketOf(baseCurrency, currency, conversion, winners, discounts);
  }

  private makeMarket(baseCurrency: number, currency: number): Market {
    const winners = new Int32Array(CURRENCY);
    const discounts: number[] = [];
    for (const match of this.matches) {
      const rule = this.table.rules[match];
      if (!rule.appliesIn(currency)) continue;
      if (rule.role < CURRENCY) winners[rule.role] = match;
      else if (rule.role >= DISCOUNT) discounts.push(match);
    }
    const conversion = this.rates.conversion(baseCurrency, currency);
    return marketOf(baseCurrency, currency, conversion, winners, Int32Array.from(discounts));
  }
}
