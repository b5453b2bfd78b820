import currencyCodes from 'currency-codes';
import { fold } from '../pricing/fold.js';

/** Signs in local use that English number formats lack. */
const LOCAL_SIGNS: Record<string, string[]> = {
  CHF: ['Fr', 'SFr'],
  CNY: ['元'],
  EUR: ['Euro'],
  ILS: ['ש"ח', 'ש״ח'],
  INR: ['Rs'],
  JPY: ['円'],
  KRW: ['원'],
  RUB: ['руб'],
  TRY: ['TL'],
  UAH: ['грн'],
  USD: ['US$'],
};

let currenciesBySign: Map<string, Set<string>> | undefined;

function signKey(sign: string): string {
  return fold(sign.normalize('NFKC')).replace(/\.$/, '');
}

function signsOf(currency: string): string[] {
  const symbols = (['symbol', 'narrowSymbol'] as const).flatMap((currencyDisplay) =>
    new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay })
      .formatToParts(0)
      .filter(({ type }) => type === 'currency')
      .map(({ value }) => value),
  );
  // The kyat's K would make `5k` five.
  return [currency, ...symbols.filter((symbol) => symbol !== 'K'), ...(LOCAL_SIGNS[currency] ?? [])];
}

/** The currencies that a sign or code may stand for: one for `€`, many for `$`. */
export function currenciesOfSign(sign: string): ReadonlySet<string> | undefined {
  if (currenciesBySign === undefined) {
    currenciesBySign = new Map();
    for (const currency of currencyCodes.codes()) {
      for (const key of signsOf(currency).map(signKey)) {
        currenciesBySign.set(key, (currenciesBySign.get(key) ?? new Set<string>()).add(currency));
      }
    }
  }
  return currenciesBySign.get(signKey(sign));
}
