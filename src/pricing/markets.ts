import { CURRENCY_NUMBERS } from './currency.js';
import { AMOUNT_LIMIT, minorPerMajor } from './decimal.js';
import { type Conversion, Rates } from './rates.js';
import { byPrecedence, CURRENCY, DISCOUNT, EXCHANGE_RATE, type Ranked } from './rule.js';
import { NONE, type RuleTable } from './rule-table.js';
import { matchOf } from './scopes/matches.js';

/** What the prices of one channel share, where they have the same base currency and selling currency. */
export interface Market {
  readonly baseCurrency: number;
  readonly currency: number;
  /** Undefined where there is no rate. */
  readonly conversion: Conversion | undefined;
  /** Ten-thousandths in a minor unit of the selling currency. */
  readonly unit: number;
  /** Its inverse, since multiplying is quicker than dividing. */
  readonly perUnit: number;
  /** The lowest price that is too high, in minor units. */
  readonly limit: number;
  /** By role, the best of the matches that all of the channel has. */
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
  const limit = AMOUNT_LIMIT * perMajor;
  return {
    baseCurrency,
    currency,
    conversion,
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
  /** The match of the `currency` rule that wins for the channel as a whole. */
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
    this.matches = universal
      .map((scope) => matchOf(scope, 0))
      .sort((a, b) => byPrecedence(table.ranked(b), table.ranked(a)));
    const inRole = (role: number): number[] =>
      this.matches.filter((match) => table.ruleOf(match).role === role);
    this.currencyWinner = inRole(CURRENCY).at(-1) ?? NONE;
    this.rates = new Rates(inRole(EXCHANGE_RATE).map((match) => table.ranked(match)));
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
  withRates({ baseCurrency, currency, winners, discounts }: Market, rates: readonly Ranked[]): Market {
    const conversion = new Rates(rates, this.rates).conversion(baseCurrency, currency);
    return marketOf(baseCurrency, currency, conversion, winners, discounts);
  }

  private makeMarket(baseCurrency: number, currency: number): Market {
    const winners = new Int32Array(CURRENCY);
    const discounts: number[] = [];
    for (const match of this.matches) {
      const rule = this.table.ruleOf(match);
      if (!rule.appliesIn(currency)) continue;
      if (rule.role < CURRENCY) winners[rule.role] = match;
      else if (rule.role >= DISCOUNT) discounts.push(match);
    }
    const conversion = this.rates.conversion(baseCurrency, currency);
    return marketOf(baseCurrency, currency, conversion, winners, Int32Array.from(discounts));
  }
}
