import { DOWN, UP } from './rule.js';

/* A rounding allows the prices `k × step + ending` above zero. All amounts here are whole minor units. */

/** The allowed price at or below this one. Zero or less means that there is none. */
export function allowedBelow(price: number, step: number, ending: number): number {
  return Math.floor((price - ending) / step) * step + ending;
}

/** The allowed price at or above this one, which is above zero. */
export function allowedAbove(price: number, step: number, ending: number): number {
  return Math.ceil((price - ending) / step) * step + ending;
}

export function roundToAllowed(price: number, step: number, ending: number, mode: number): number {
  if (price === 0) return 0;
  const reach = mode === DOWN ? 0 : mode === UP ? step - 1 : Math.floor(step / 2);
  const rounded = allowedBelow(price + reach, step, ending);
  if (rounded > 0) return rounded;
  return mode === DOWN ? price : ending || step;
}

/** The price, or where it is under `least`, the first allowed price that is not. */
export function lift(price: number, least: number, step: number, ending: number): number {
  return price < least ? allowedAbove(least, step, ending) : price;
}
