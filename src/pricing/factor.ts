import { type Fraction, fractionOf, lowestTerms, whole } from './fraction.js';

/** A multiplier, both exactly and as doubles for the quick path. */
export interface Factor {
  /** Within three roundings of `exact`. */
  readonly value: number;
  /** A multiple of the denominator of `exact`. */
  readonly denominator: number;
  readonly exact: Fraction;
}

export function factorOf(fraction: Fraction): Factor {
  const exact = lowestTerms(fraction);
  const denominator = Number(exact.denominator);
  return { value: Number(exact.numerator) / denominator, denominator, exact };
}

export const ONE: Factor = factorOf(whole(1));

/** `1 + percent/100`, or with a sign of -1, `1 - percent/100`. */
export function percentFactor(percent: string, sign: 1n | -1n): Factor {
  const { numerator, denominator } = fractionOf(percent);
  return factorOf({ numerator: 100n * denominator + sign * numerator, denominator: 100n * denominator });
}

export const UNDECIDED: number = -1;

/*
 * Rounding a double exactly.
 *
 * An estimate is made of sums and products of positive numbers, with under 32 roundings of 2^-53 each,
 * so it is within `estimate × ERROR` of the exact value. Further than that from a boundary, both round
 * alike. Nearer, the denominator decides: a fraction over it is either on a boundary (a multiple of 1/2)
 * or at least 1/(2 × denominator) away, so where that gap is wider than twice the error, it is a tie.
 * That settles the many ties that round percents make without any big integers.
 */
const ERROR = 2 ** -47;

function isTie(estimate: number, denominator: number): boolean {
  return estimate * denominator * ERROR < 0.2;
}

export function isClearOfHalf(estimate: number): boolean {
  return Math.abs(estimate - Math.floor(estimate) - 0.5) > estimate * ERROR;
}

export function isClearOfWhole(estimate: number): boolean {
  return Math.abs(estimate - Math.floor(estimate + 0.5)) > estimate * ERROR;
}

/** The exact value rounded half up, or `UNDECIDED`. `denominator` is a multiple of the exact value's. */
export function estimateHalfUp(estimate: number, denominator: number): number {
  if (isClearOfHalf(estimate)) return Math.floor(estimate + 0.5);
  return isTie(estimate, denominator) ? Math.floor(estimate) + 1 : UNDECIDED;
}

/** The exact value rounded up, or `UNDECIDED`. */
export function estimateCeiling(estimate: number, denominator: number): number {
  if (isClearOfWhole(estimate)) return Math.ceil(estimate);
  return isTie(estimate, denominator) ? Math.floor(estimate + 0.5) : UNDECIDED;
}
