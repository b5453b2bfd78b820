import { currencyCode } from '../pricing/currency.js';
import { formatAmount } from '../pricing/decimal.js';
import { BASE_CURRENCY, BASE_PRICE, type RecordReader } from './records.js';

/** A price that moves by more than this factor, either way, is more likely a slip than meant. */
export const GUARD_FACTOR: number = 4;

const ADVICE = 'Send it with confirm=true if that is meant.';

/** Why the guard refuses a change of a stored price, if it does. */
export function guardObjection(
  change: RecordReader,
  basePrice: number,
  currency: number,
): string | undefined {
  if (change.fields & BASE_CURRENCY && change.baseCurrency !== currency) {
    return `baseCurrency would change from ${currencyCode(currency)} to ${currencyCode(change.baseCurrency)}. ${ADVICE}`;
  }
  if (!(change.fields & BASE_PRICE)) return undefined;
  if (change.basePrice <= basePrice * GUARD_FACTOR && basePrice <= change.basePrice * GUARD_FACTOR)
    return undefined;
  const [from, to] = [basePrice, change.basePrice].map((amount) => formatAmount(amount, currency));
  return `basePrice would move from ${from} to ${to}, by more than a factor of ${GUARD_FACTOR}. ${ADVICE}`;
}
