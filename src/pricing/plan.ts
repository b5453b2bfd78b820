import { AMOUNT_LIMIT, minorPerMajor } from './decimal.js';
import { outranks } from './precedence.js';
import type { Conversion } from './rates.js';
import {
  byPrecedence,
  CURRENCY,
  DISCOUNT,
  NO_RULE,
  type Ranked,
  type Rule,
  STACKED_DISCOUNT,
} from './rule.js';

/**
 * The rules that decide one price. A plan is made once for a channel and a pair of currencies, from the
 * rules that match the whole channel. Each price lays its own matches over those, and `reset` takes them
 * off again, so a price costs only as much as the rules that are particular to it.
 */
export class Plan {
  /** Ten-thousandths in a minor unit of the selling currency. */
  readonly unit: number;
  /** The lowest price that is too high, in minor units. */
  readonly limit: number;
  /** Undefined where there is no rate. */
  conversion: Conversion | undefined;
  /** By role. */
  readonly winners: Rule[] = Array.from({ length: CURRENCY }, () => NO_RULE);
  private readonly ranks = new Float64Array(CURRENCY).fill(NO_RULE.rank);
  /** The first `discountCount` compete. Which of them wins depends on the regular price. */
  readonly discounts: Rule[] = [];
  readonly discountRanks: number[] = [];
  discountCount = 0;
  /** In the order that they apply. */
  stacked: readonly Ranked[] = [];

  /** A bit for each role in which the price in hand has another winner than its channel. */
  private overlaid = 0;
  private readonly channelWide: Pick<Plan, 'conversion' | 'winners' | 'discountCount' | 'stacked'>;

  constructor(
    readonly baseCurrency: number,
    readonly currency: number,
    conversion: Conversion | undefined,
    universal: readonly Rule[],
  ) {
    this.unit = 10_000 / minorPerMajor(currency);
    this.limit = AMOUNT_LIMIT * minorPerMajor(currency);
    this.conversion = conversion;
    for (const rule of universal) if (rule.role !== STACKED_DISCOUNT) this.offer(rule, rule.rank);
    this.stacked = universal
      .filter((rule) => rule.role === STACKED_DISCOUNT && rule.appliesIn(currency))
      .map((rule) => ({ rule, rank: rule.rank }))
      .sort(byPrecedence);
    const { winners, discountCount, stacked } = this;
    this.channelWide = { conversion, winners: [...winners], discountCount, stacked };
  }

  /** Takes in a matching rule. Currencies and rates are settled before there is a plan. */
  offer(rule: Rule, rank: number): void {
    if (!rule.appliesIn(this.currency)) return;
    const { role } = rule;
    if (role < CURRENCY) {
      if (!outranks(rank, rule.id, this.ranks[role], this.winners[role].id)) return;
      this.winners[role] = rule;
      this.ranks[role] = rank;
      this.overlaid |= 1 << role;
    } else if (role === DISCOUNT) {
      this.discounts[this.discountCount] = rule;
      this.discountRanks[this.discountCount++] = rank;
    } else if (role === STACKED_DISCOUNT) this.stack({ rule, rank });
  }

  reset(): void {
    const { channelWide } = this;
    for (let roles = this.overlaid; roles !== 0; roles &= roles - 1) {
      const role = 31 - Math.clz32(roles & -roles);
      const rule = channelWide.winners[role];
      this.winners[role] = rule;
      this.ranks[role] = rule.rank;
    }
    this.overlaid = 0;
    this.discountCount = channelWide.discountCount;
    if (this.stacked !== channelWide.stacked) this.stacked = channelWide.stacked;
    if (this.conversion !== channelWide.conversion) this.conversion = channelWide.conversion;
  }

  /** A rule that matches by two tags or categories applies once, at the better of its ranks. */
  private stack(added: Ranked): void {
    const stacked: Ranked[] = [];
    let isPlaced = false;
    for (const other of this.stacked) {
      if (!isPlaced && byPrecedence(added, other) < 0) {
        stacked.push(added);
        isPlaced = true;
      }
      if (other.rule !== added.rule) stacked.push(other);
      else if (!isPlaced) return;
    }
    if (!isPlaced) stacked.push(added);
    this.stacked = stacked;
  }
}
