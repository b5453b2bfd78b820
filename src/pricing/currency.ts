import currencyCodes from 'currency-codes';

/** Three letters packed into 15 bits. Stored data holds these, so they must not depend on the ISO table. */
export function currencyNumber(code: string): number {
  return ((code.charCodeAt(0) - 64) << 10) | ((code.charCodeAt(1) - 64) << 5) | (code.charCodeAt(2) - 64);
}

export function currencyCode(currency: number): string {
  return String.fromCharCode((currency >> 10) + 64, ((currency >> 5) & 31) + 64, (currency & 31) + 64);
}

/** The package has the ISO table of June 2024. The Caribbean guilder and the Arab accounting dinar are newer. */
const CURRENCIES = [...currencyCodes.data, { code: 'XCG', digits: 2 }, { code: 'XAD', digits: 2 }];
const CODES = new Set(CURRENCIES.map(({ code }) => code));

/** One more than the highest currency number. */
export const CURRENCY_NUMBERS: number = 1 << 15;

const MINOR_DIGITS = new Uint8Array(CURRENCY_NUMBERS).fill(2);
for (const { code, digits } of CURRENCIES) MINOR_DIGITS[currencyNumber(code)] = digits;

export function isCurrency(code: string): boolean {
  return CODES.has(code);
}

/** Decimals of the currency's minor unit, from the ISO 4217 table. */
export function minorDigits(currency: number): number {
  return MINOR_DIGITS[currency];
}
