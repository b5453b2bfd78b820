import type { Price } from '../../schemas/price.js';
import { type Block, NO_PRIOR_PRICE, NO_VERSION } from '../catalog/block.js';
import {
  currencyOfState,
  NO_COST,
  statusName,
  statusOfState,
  type TermLists,
  type TermTable,
} from '../pricing/columns.js';
import { currencyCode } from '../pricing/currency.js';
import { formatAmount, formatMinor } from '../pricing/decimal.js';

/** A block does not store the cause. Within one currency, only the size of the price can be it. */
export function unpricedReason(baseCurrency: number, currency: number): string {
  if (baseCurrency === currency) return 'The price comes to 10^11 or more';
  const pair = `${currencyCode(baseCurrency)} to ${currencyCode(currency)}`;
  return `There is no exchange rate from ${pair}, or the price comes to 10^11 or more`;
}

export function showsPriorPrice({ results }: Block, slot: number): boolean {
  return results.price[slot] < results.regularPrice[slot] && results.priorPrice[slot] !== NO_PRIOR_PRICE;
}

export function termsOf({ starts, ids }: TermLists, slot: number, terms: TermTable): string[] {
  const texts: string[] = [];
  for (let at = starts[slot]; at < starts[slot + 1]; at++) texts.push(terms.text(ids[at]));
  return texts;
}

/** The whole price in a slot that is not removed. */
export function priceOf(block: Block, slot: number, terms: TermTable): Price {
  const { attributes, amounts, results } = block;
  const baseCurrency = attributes.baseCurrency[slot];
  const currency = currencyOfState(results.state[slot]);
  const status = statusName(statusOfState(results.state[slot]));
  return {
    channel: block.channel,
    sku: block.skus.at(slot),
    basePrice: formatAmount(amounts.basePrice[slot], baseCurrency),
    baseCurrency: currencyCode(baseCurrency),
    cost: amounts.cost[slot] === NO_COST ? null : formatAmount(amounts.cost[slot], baseCurrency),
    brand: attributes.brand[slot] === 0 ? null : terms.text(attributes.brand[slot]),
    categories: termsOf(attributes.categories, slot, terms),
    tags: termsOf(attributes.tags, slot, terms),
    version: amounts.version[slot] === NO_VERSION ? null : amounts.version[slot],
    status,
    price: status === 'priced' ? formatMinor(results.price[slot], currency) : null,
    regularPrice: status === 'priced' ? formatMinor(results.regularPrice[slot], currency) : null,
    currency: currencyCode(currency),
    ...(showsPriorPrice(block, slot) && { priorPrice: formatMinor(results.priorPrice[slot], currency) }),
    ...(status === 'unpriced' && { reason: unpricedReason(baseCurrency, currency) }),
    revision: block.stamp,
  };
}
