import { estimateCeiling, estimateHalfUp, type Factor, UNDECIDED } from './factor.js';
import { ceiling, type Fraction, halfUp, inverse, plus, times, whole } from './fraction.js';
import type { Plan } from './plan.js';
import { FEE, TAX } from './rule.js';

/** So far above every limit that no rounding brings it back, yet low enough for sums to stay exact. */
const FAR_TOO_HIGH = 4e15;

/** `(amount × rate × (1 + percent/100) + fee) × (1 + tax/100)` after each operation, in ten-thousandths. */
export function exactGross(
  plan: Plan,
  amount: number,
  rate: Factor,
  margin: Factor,
): Record<'converted' | 'withMargin' | 'withFee' | 'withTax', Fraction> {
  const converted = times(whole(amount), rate.exact);
  const withMargin = times(converted, margin.exact);
  const withFee = plus(withMargin, whole(plan.winners[FEE].amount));
  return { converted, withMargin, withFee, withTax: times(withFee, plan.winners[TAX].factor.exact) };
}

/** The same in whole minor units, rounded half up or else up. Doubles decide wherever they provably can. */
export function gross(plan: Plan, amount: number, rate: Factor, margin: Factor, roundsUp: boolean): number {
  const tax = plan.winners[TAX].factor;
  const estimate = ((amount * rate.value * margin.value + plan.winners[FEE].amount) * tax.value) / plan.unit;
  const denominator = rate.denominator * margin.denominator * tax.denominator * plan.unit;
  const rounded = roundsUp ? estimateCeiling(estimate, denominator) : estimateHalfUp(estimate, denominator);
  return rounded === UNDECIDED ? roundExactly(plan, amount, rate, margin, roundsUp) : rounded;
}

function roundExactly(plan: Plan, amount: number, rate: Factor, margin: Factor, roundsUp: boolean): number {
  const exact = times(exactGross(plan, amount, rate, margin).withTax, inverse(whole(plan.unit)));
  return Math.min(Number(roundsUp ? ceiling(exact) : halfUp(exact)), FAR_TOO_HIGH);
}
