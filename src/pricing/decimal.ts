import { minorDigits } from './currency.js';

/** Amounts are kept as whole ten-thousandths. */
export const AMOUNT_DIGITS: number = 4;
/** Amounts and prices stay under this many major units, which keeps ten-thousandths exact in a double. */
export const AMOUNT_LIMIT: number = 1e11;

const POWERS_OF_TEN = [1, 10, 100, 1000, 10_000];
const ZERO = 48;
const POINT = 46;

/** For 0 to 4 digits, every fraction as it is written after the whole part: `.05`. */
const FRACTIONS = POWERS_OF_TEN.map((count, digits) =>
  Array.from({ length: count }, (_, value) => (digits === 0 ? '' : `.${`${value}`.padStart(digits, '0')}`)),
);

/** Minor units in one major unit of the currency. */
export function minorPerMajor(currency: number): number {
  return POWERS_OF_TEN[minorDigits(currency)];
}

/** A number's shortest decimal form, never with an exponent. */
export function plainDecimal(value: number): string {
  const text = String(value);
  if (!text.includes('e')) return text;
  return value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 21 });
}

/**
 * A plain decimal as whole ten-thousandths, half up, or undefined if it is not a number of at least 0.
 * Exact under `AMOUNT_LIMIT`, which is for the caller to check.
 */
export function parseAmount(value: string | number): number | undefined {
  if (typeof value === 'string') return parseAmountText(value);
  const scaled = Math.round(Math.abs(value) * 10_000);
  // Up to 15 digits, only one decimal has this double as its nearest.
  return scaled < 1e15 && scaled / 10_000 === value ? scaled : parseAmountText(plainDecimal(value));
}

function parseAmountText(text: string): number | undefined {
  let amount = 0;
  let decimals = -1;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const digit = code - ZERO;
    if (digit < 0 || digit > 9) {
      if (code !== POINT || decimals >= 0) return undefined;
      decimals = 0;
    } else if (decimals < 0 || ++decimals <= AMOUNT_DIGITS) amount = amount * 10 + digit;
    else if (decimals === AMOUNT_DIGITS + 1 && digit >= 5) amount++;
  }
  if (text === '' || text === '.') return undefined;
  return decimals >= AMOUNT_DIGITS ? amount : amount * POWERS_OF_TEN[AMOUNT_DIGITS - Math.max(decimals, 0)];
}

/** With the currency's minor digits, and more only where the amount needs them. */
export function formatAmount(tenThousandths: number, currency: number): string {
  let digits = minorDigits(currency);
  let units = tenThousandths / POWERS_OF_TEN[AMOUNT_DIGITS - digits];
  while (digits < AMOUNT_DIGITS && !Number.isInteger(units)) {
    units = tenThousandths / POWERS_OF_TEN[AMOUNT_DIGITS - ++digits];
  }
  return formatUnits(units, digits);
}

export function formatMinor(minorUnits: number, currency: number): string {
  return formatUnits(minorUnits, minorDigits(currency));
}

function formatUnits(units: number, digits: number): string {
  const whole = Math.floor(units / POWERS_OF_TEN[digits]);
  return whole + FRACTIONS[digits][units - whole * POWERS_OF_TEN[digits]];
}
