import type { ExplanationStep, LostSetting, StepName } from '../../schemas/explanation.js';
import { currencyCode } from './currency.js';
import { formatMinor } from './decimal.js';
import { type Criterion, decidingCriterion } from './precedence.js';
import { CURRENCY, DISCOUNT, EXCHANGE_RATE, type Rule, STACKED_DISCOUNT } from './rule.js';

const LISTED = 100;

const REASONS: Record<Criterion, string> = {
  priority: 'The winner has a higher priority',
  sku: 'The winner names the SKU',
  tag: 'The winner names a tag',
  brand: 'The winner names the brand',
  category: 'The winner names a deeper category',
  channel: 'The winner names the channel',
};

/** Collects an explanation's steps, and accounts for every rule that matches the price. */
export class ExplanationSteps {
  readonly list: ExplanationStep[] = [];
  private readonly mentioned = new Set<Rule>();

  /** `matches` are in order of precedence. `resultOf` gives the price that a discount competed with. */
  constructor(
    private readonly matches: readonly Rule[],
    private readonly currency: number,
    private readonly resultOf: (discount: Rule) => number,
  ) {}

  add(
    step: StepName,
    description: string,
    value: string | null,
    rule?: Rule,
    currency = this.currency,
  ): void {
    const winner = this.matches.find(({ id }) => id === rule?.id);
    // A rule that acts twice lists its rivals the first time.
    const rivals = winner && !this.mentioned.has(winner) ? this.rivalsOf(winner) : [];
    for (const rival of winner ? [winner, ...rivals] : []) this.mentioned.add(rival);
    this.list.push({
      step,
      description,
      value,
      currency: currencyCode(currency),
      ...(winner && { setting: winner.setting }),
      lost: winner ? listed(rivals, (rival) => this.whyLost(rival, winner)) : [],
      lostCount: rivals.length,
    });
  }

  /** `reason` is why the steps left out a rule that applies to the selling currency. */
  unused(reason: (rule: Rule) => string): LostSetting[] {
    // Most rates are between currencies that have nothing to do with this price.
    const rest = this.matches.filter((rule) => !this.mentioned.has(rule) && rule.role !== EXCHANGE_RATE);
    return listed(rest, (rule) =>
      rule.appliesIn(this.currency)
        ? reason(rule)
        : `It is for prices sold in ${currencyCode(rule.currency)}`,
    );
  }

  private rivalsOf(winner: Rule): Rule[] {
    if (winner.role === STACKED_DISCOUNT) return [];
    return this.matches.filter((rule) => {
      if (rule === winner || rule.role !== winner.role) return false;
      if (rule.role === EXCHANGE_RATE) return rule.contest === winner.contest;
      return rule.role === CURRENCY || rule.appliesIn(this.currency);
    });
  }

  private whyLost(loser: Rule, winner: Rule): string {
    const criterion = decidingCriterion(loser.rank, winner.rank);
    if (loser.role === DISCOUNT && criterion !== 'priority') {
      const price = this.resultOf(loser);
      if (price > this.resultOf(winner)) {
        return `The winner gives a lower price than its ${formatMinor(price, this.currency)}`;
      }
    }
    return criterion ? REASONS[criterion] : 'The winner is newer';
  }
}

function listed(matches: readonly Rule[], reason: (match: Rule) => string): LostSetting[] {
  return matches
    .slice(0, LISTED)
    .flatMap((match) => (match.setting ? [{ setting: match.setting, reason: reason(match) }] : []));
}
