import { estimateHalfUp, UNDECIDED } from './factor.js';
import { halfUp, times, whole } from './fraction.js';
import type { Plan } from './plan.js';
import { outranks } from './precedence.js';
import { NO_RULE, type Rule } from './rule.js';

/** A price in minor units after one discount. It is never higher. */
export function afterDiscount(discount: Rule, price: number): number {
  if (discount.discountKind === 'percent') {
    const { factor } = discount;
    const rounded = estimateHalfUp(price * factor.value, factor.denominator);
    return rounded === UNDECIDED ? Number(halfUp(times(whole(price), factor.exact))) : rounded;
  }
  if (discount.discountKind === 'amount') return Math.max(0, price - discount.amount);
  return Math.min(price, discount.amount);
}

/** By priority, then by the lower result, then by ordinary precedence. */
export function winningDiscount(plan: Plan, regularPrice: number): Rule {
  const { discounts, discountRanks, discountCount } = plan;
  if (discountCount <= 1) return discountCount === 0 ? NO_RULE : discounts[0];
  let best = 0;
  let bestPrice = afterDiscount(discounts[0], regularPrice);
  for (let at = 1; at < discountCount; at++) {
    const rule = discounts[at];
    const lead = rule.priority - discounts[best].priority;
    if (lead < 0) continue;
    const price = afterDiscount(rule, regularPrice);
    if (
      lead > 0 ||
      price < bestPrice ||
      (price === bestPrice && outranks(discountRanks[at], rule.id, discountRanks[best], discounts[best].id))
    ) {
      best = at;
      bestPrice = price;
    }
  }
  return discounts[best];
}
