import type { Rule } from './rule.js';

/* A rounding allows the prices `k × step + ending` above zero. All amounts here are whole minor units. */

/** The allowed price at or below this one. Zero or less means that there is none. */
export function allowedBelow({ step, ending }: Rule, price: number): number {
  return Math.floor((price - ending) / step) * step + ending;
}

/** The allowed price at or above this one, which is above zero. */
export function allowedAbove({ step, ending }: Rule, price: number): number {
  return Math.ceil((price - ending) / step) * step + ending;
}

export function roundToAllowed(rounding: Rule, price: number): number {
  if (price === 0) return 0;
  if (rounding.mode === 'up') return allowedAbove(rounding, price);
  if (rounding.mode === 'down') {
    const below = allowedBelow(rounding, price);
    return below > 0 ? below : price;
  }
  const nearest = allowedBelow(rounding, price + Math.floor(rounding.step / 2));
  return nearest > 0 ? nearest : allowedAbove(rounding, price);
}
