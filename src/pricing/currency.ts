import currencyCodes from 'currency-codes';

/** Three letters packed into 15 bits. Stored data holds these, so they must not depend on the ISO table. */
export function currencyNumber(code: string): number {
  return ((code.charCodeAt(0) - 64) << 10) | ((code.charCodeAt(1) - 64) << 5) | (code.charCodeAt(2) - 64);
}

export function currencyCode(currency: number): string {
  return String.fromCharCode((currency >> 10) + 64, ((currency >> 5) & 31) + 64, (currency & 31) + 64);
}

const MINOR_DIGITS = new Map(currencyCodes.data.map(({ code, digits }) => [currencyNumber(code), digits]));
const CODES = new Set(currencyCodes.codes());

export function isCurrency(code: string): boolean {
  return CODES.has(code);
}

/** Decimals of the currency's minor unit, from the ISO 4217 table. */
export function minorDigits(currency: number): number {
  return MINOR_DIGITS.get(currency) ?? 2;
}
