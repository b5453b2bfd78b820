import type { Setting } from '../../schemas/setting.js';
import { currencyCode } from '../pricing/currency.js';
import { type Fraction, formatFraction, isLess, times } from '../pricing/fraction.js';
import type { Conversion } from '../pricing/rates.js';
import { byPrecedence, Rule } from '../pricing/rule.js';
import type { Change } from '../rulebook/commit.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import type { ComparedBlock } from './comparison.js';

const MOST_PERCENT = 10n;
const HIGHEST: Fraction = { numerator: 100n + MOST_PERCENT, denominator: 100n };
const LOWEST: Fraction = { numerator: 100n - MOST_PERCENT, denominator: 100n };
const SHOWN_DECIMALS = 10;

/** Finds the exchange rates that a change moves too far, each measured the way that the old one is quoted. */
export class RateMoves {
  /** One for each currency pair. */
  readonly #messages: Map<string, string> = new Map();

  get messages(): string[] {
    return [...this.#messages.values()];
  }

  /** A rate that is edited, or that takes over from one with the same scope, whether or not a price uses it. */
  addSettings(before: Rulebook, after: Rulebook, { put, replaced }: Change): void {
    const isRate = (setting: Setting): boolean => setting.type === 'exchangeRate';
    if (!put.some(isRate) && !replaced.some(isRate)) return;
    const leaders = leadingRates(after.settings.filter(isRate));
    for (const [place, old] of leadingRates(before.settings.filter(isRate))) {
      const now = leaders.get(place);
      if (now) this.#compareRules(old, now);
    }
    for (const setting of put.filter(isRate)) {
      const old = before.setting(setting.id);
      if (old && Rule.of(old).contest === Rule.of(setting).contest) {
        this.#compareRules(Rule.of(old), Rule.of(setting));
      }
    }
  }

  /** The rates that prices really use, which catches a narrower scope and a new route. */
  addBlock({ before, after }: ComparedBlock): void {
    let lastOld: Conversion | undefined;
    let lastNow: Conversion | undefined;
    for (let row = 0; row < before.conversions.length; row++) {
      const old = before.conversions[row];
      const now = after.conversions[row];
      if (old === lastOld && now === lastNow) continue;
      if (old && now) this.#compareConversions(old, now);
      lastOld = old;
      lastNow = now;
    }
  }

  #compareConversions(old: Conversion, now: Conversion): void {
    const [first] = old.legs;
    const to = old.legs.at(-1)?.to;
    if (to === undefined || to !== now.legs.at(-1)?.to) return;
    if (first.to === now.legs[0].to) {
      for (const [at, { rule }] of old.legs.entries()) this.#compareRules(rule, now.legs[at].rule);
    } else {
      const from = first.rule.from === first.to ? first.rule.to : first.rule.from;
      this.#compare(from, to, old.exact, now.exact);
    }
  }

  #compareRules(old: Rule, now: Rule): void {
    if (old === now) return;
    this.#compare(
      old.from,
      old.to,
      old.factor.exact,
      (now.from === old.from ? now.factor : now.reverse).exact,
    );
  }

  #compare(from: number, to: number, old: Fraction, now: Fraction): void {
    if (!isLess(times(old, HIGHEST), now) && !isLess(now, times(old, LOWEST))) return;
    const pair = `${currencyCode(from)} to ${currencyCode(to)}`;
    if (this.#messages.has(pair)) return;
    const [was, is] = [old, now].map((rate) => formatFraction(rate, 0, SHOWN_DECIMALS));
    this.#messages.set(
      pair,
      `The rate of ${pair} would move from ${was} to ${is}, by more than ${MOST_PERCENT}%.`,
    );
  }
}

/** The best rate for each currency pair and scope. */
function leadingRates(rates: readonly Setting[]): Map<string, Rule> {
  const worstFirst = rates.map((setting) => Rule.of(setting)).sort((a, b) => byPrecedence(b, a));
  return new Map(worstFirst.map((rule) => [rule.contest + JSON.stringify(rule.selector), rule]));
}
