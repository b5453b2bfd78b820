/** An exact number that is not negative. It need not be in lowest terms. */
export interface Fraction {
  readonly numerator: bigint;
  readonly denominator: bigint;
}

export function whole(value: number): Fraction {
  return { numerator: BigInt(value), denominator: 1n };
}

/** A plain decimal's digits over a power of ten. A minus sign stays with the numerator. */
export function fractionOf(decimal: string): Fraction {
  const [integer, decimals = ''] = decimal.split('.');
  return { numerator: BigInt(integer + decimals), denominator: 10n ** BigInt(decimals.length) };
}

export function times(a: Fraction, b: Fraction): Fraction {
  return { numerator: a.numerator * b.numerator, denominator: a.denominator * b.denominator };
}

export function plus(a: Fraction, b: Fraction): Fraction {
  return {
    numerator: a.numerator * b.denominator + b.numerator * a.denominator,
    denominator: a.denominator * b.denominator,
  };
}

export function inverse({ numerator, denominator }: Fraction): Fraction {
  return { numerator: denominator, denominator: numerator };
}

export function isLess(a: Fraction, b: Fraction): boolean {
  return a.numerator * b.denominator < b.numerator * a.denominator;
}

export function halfUp({ numerator, denominator }: Fraction): bigint {
  return (2n * numerator + denominator) / (2n * denominator);
}

export function ceiling({ numerator, denominator }: Fraction): bigint {
  return (numerator + denominator - 1n) / denominator;
}

export function lowestTerms({ numerator, denominator }: Fraction): Fraction {
  let [divisor, rest] = [numerator, denominator];
  while (rest !== 0n) [divisor, rest] = [rest, divisor % rest];
  return { numerator: numerator / divisor, denominator: denominator / divisor };
}

/** Rounded half up to `most` decimals, and written with at least `least`. */
export function formatFraction(value: Fraction, least: number, most: number): string {
  const scaled = halfUp(times(value, { numerator: 10n ** BigInt(most), denominator: 1n }));
  const digits = scaled.toString().padStart(most + 1, '0');
  const point = digits.length - most;
  const decimals = digits.slice(point).replace(/0+$/, '').padEnd(least, '0');
  return decimals === '' ? digits.slice(0, point) : `${digits.slice(0, point)}.${decimals}`;
}
