import { vBucketOf } from '../../src/catalog/vbucket.js';
import { currencyOfState, NO_COST, PRICED, statusOfState } from '../../src/pricing/columns.js';
import { currencyCode, currencyNumber } from '../../src/pricing/currency.js';
import { formatMinor, parseAmount } from '../../src/pricing/decimal.js';
import { fold } from '../../src/pricing/fold.js';
import { Pricer } from '../../src/pricing/pricer.js';
import { parseSetting } from '../../src/rulebook/parse-setting.js';

export class Terms {
  texts = [''];
  ids = new Map();

  get size() {
    return this.texts.length;
  }

  text(id) {
    return this.texts[id];
  }

  idOf(text) {
    if (!this.ids.has(text)) this.ids.set(text, this.texts.push(text) - 1);
    return this.ids.get(text);
  }
}

export function rulebookOf(inputs) {
  return inputs.map((input, index) => ({ ...parseSetting(input), id: index + 1 }));
}

/** The prices share a channel, and those whose SKU a scope names share the first one's vBucket. */
export function blockOf(prices, terms) {
  const lists = (field) => {
    const starts = [0];
    for (const price of prices) starts.push(starts.at(-1) + (price[field]?.length ?? 0));
    const ids = prices.flatMap((price) => (price[field] ?? []).map((text) => terms.idOf(text)));
    return { starts: Int32Array.from(starts), ids: Int32Array.from(ids) };
  };
  const channel = fold(prices[0].channel);
  const slotBySku = new Map(prices.map(({ sku }, slot) => [sku, slot]));
  return {
    channel,
    vBucket: vBucketOf(channel, prices[0].sku),
    skus: { find: (sku) => slotBySku.get(sku) ?? -1 },
    attributes: {
      slots: prices.length,
      baseCurrency: Int32Array.from(prices, (price) =>
        price.removed ? 0 : currencyNumber(price.baseCurrency),
      ),
      brand: Int32Array.from(prices, ({ brand }) => (brand ? terms.idOf(brand) : 0)),
      categories: lists('categories'),
      tags: lists('tags'),
    },
    amounts: {
      basePrice: Float64Array.from(prices, ({ basePrice }) => parseAmount(basePrice)),
      cost: Float64Array.from(prices, ({ cost }) => (cost === undefined ? NO_COST : parseAmount(cost))),
    },
  };
}

/** Prices a block into dirty columns, giving it SKUs only where the pricer asks for them. */
export function priceBlock(pricer, block) {
  const { slots } = block.attributes;
  const results = {
    state: new Int32Array(slots).fill(7),
    price: new Float64Array(slots).fill(7),
    regularPrice: new Float64Array(slots).fill(7),
    discounts: new Int32Array(slots).fill(7),
  };
  const skus = pricer.needsSkus(block.channel, block.vBucket) ? block.skus : undefined;
  pricer.price({ ...block, skus }, results);
  return results;
}

export function resultAt(results, slot) {
  const status = statusOfState(results.state[slot]);
  const currency = currencyOfState(results.state[slot]);
  const money = (column) => (status === PRICED ? formatMinor(column[slot], currency) : null);
  return {
    status: ['removed', 'priced', 'excluded', 'unpriced'][status],
    currency: currencyCode(currency),
    price: money(results.price),
    regularPrice: money(results.regularPrice),
  };
}

export function priceOne(price, settings) {
  const terms = new Terms();
  const pricer = new Pricer(settings, terms);
  const block = blockOf([{ channel: 'web', sku: 'A1', baseCurrency: 'EUR', ...price }], terms);
  const results = priceBlock(pricer, block);
  return {
    result: resultAt(results, 0),
    discounts: results.discounts[0],
    explanation: pricer.explain(block, 0),
  };
}
