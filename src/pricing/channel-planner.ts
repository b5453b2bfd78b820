import { CURRENCY_NUMBERS } from './currency.js';
import { Plan } from './plan.js';
import { outranks, rankAtDepth } from './precedence.js';
import { Rates } from './rates.js';
import { byPrecedence, CURRENCY, EXCHANGE_RATE, NO_RULE, type Ranked, type Rule } from './rule.js';
import { CANDIDATE_INTS } from './scopes/candidates.js';

/** Makes the plan for each price of one channel. A plan is good until the next is asked for. */
export class ChannelPlanner {
  private readonly rates: Rates;
  private readonly plans = new Map<number, Plan>();
  /** The `currency` rule that wins for the channel as a whole. */
  private readonly channelCurrency: Rule;
  /** Neighbouring prices mostly share their currencies. */
  private lastPlan: Plan | undefined;
  /** The `currency` rule behind the last plan. */
  currencyRule: Rule = NO_RULE;

  /** `universal` are those of `rules` that match every price of the channel. */
  constructor(
    private readonly rules: readonly Rule[],
    private readonly universal: readonly Rule[],
  ) {
    const ranked = universal.map((rule) => ({ rule, rank: rule.rank })).sort(byPrecedence);
    this.rates = new Rates(ranked.filter(({ rule }) => rule.role === EXCHANGE_RATE));
    this.channelCurrency = ranked.find(({ rule }) => rule.role === CURRENCY)?.rule ?? NO_RULE;
  }

  /** `matches` up to `end` are the price's own, as a block scan gives them. */
  plan(baseCurrency: number, matches: Int32Array, end: number): Plan {
    const plan = this.freshPlan(baseCurrency, this.channelCurrency);
    for (let at = 0; at < end; at += CANDIDATE_INTS) {
      const rule = this.rules[matches[at]];
      if (rule.role === CURRENCY || rule.role === EXCHANGE_RATE) {
        return this.planWithOwnCurrencies(baseCurrency, matches, end);
      }
      plan.offer(rule, rankAtDepth(rule.rank, matches[at + 1]));
    }
    return plan;
  }

  private planWithOwnCurrencies(baseCurrency: number, matches: Int32Array, end: number): Plan {
    let currencyRule = this.channelCurrency;
    let currencyRank = currencyRule.rank;
    const rates: Ranked[] = [];
    for (let at = 0; at < end; at += CANDIDATE_INTS) {
      const rule = this.rules[matches[at]];
      const rank = rankAtDepth(rule.rank, matches[at + 1]);
      if (rule.role === EXCHANGE_RATE) rates.push({ rule, rank });
      else if (rule.role === CURRENCY && outranks(rank, rule.id, currencyRank, currencyRule.id)) {
        currencyRule = rule;
        currencyRank = rank;
      }
    }
    const plan = this.freshPlan(baseCurrency, currencyRule);
    if (rates.length > 0)
      plan.conversion = new Rates(rates, this.rates).conversion(baseCurrency, plan.currency);
    for (let at = 0; at < end; at += CANDIDATE_INTS) {
      const rule = this.rules[matches[at]];
      plan.offer(rule, rankAtDepth(rule.rank, matches[at + 1]));
    }
    return plan;
  }

  private freshPlan(baseCurrency: number, currencyRule: Rule): Plan {
    const currency = currencyRule === NO_RULE ? baseCurrency : currencyRule.currency;
    if (this.currencyRule !== currencyRule) this.currencyRule = currencyRule;
    let plan = this.lastPlan;
    if (plan === undefined || plan.baseCurrency !== baseCurrency || plan.currency !== currency) {
      plan = this.planFor(baseCurrency, currency);
      this.lastPlan = plan;
    }
    plan.reset();
    return plan;
  }

  private planFor(baseCurrency: number, currency: number): Plan {
    const pair = baseCurrency * CURRENCY_NUMBERS + currency;
    let plan = this.plans.get(pair);
    if (!plan) {
      plan = new Plan(baseCurrency, currency, this.rates.conversion(baseCurrency, currency), this.universal);
      this.plans.set(pair, plan);
    }
    return plan;
  }
}
