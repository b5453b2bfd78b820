import fc from 'fast-check';
import { vBucketOf } from '../../src/catalog/vbucket.js';
import { fold } from '../../src/pricing/fold.js';

/* Small vocabularies, so that scopes overlap and settings compete. */

const CHANNELS = ['web', 'WEB ', '市场', 'b2b'];
const BRANDS = ['Acme', 'ACME', 'MAVİ', 'mavı', 'shoes'];
const TAGS = ['new', 'New', 'acme', 'shoes'];
const CATEGORIES = ['Shoes', 'shoes/Boots', 'SHOES > boots > Tall/', 'Shoes/Sandals', 'Bags', 'bags/new'];
const DIGITS = { EUR: 2, JPY: 0, KWD: 3, CLF: 4 };

/** SKUs of several lengths and scripts that share a block of `web`, and lie apart in other channels. */
const SKUS = ['A', 'é', '价格-', 'a-long-sku-'].map((prefix) => {
  let suffix = 0;
  while (vBucketOf('web', `${prefix}${suffix}`) !== 7) suffix++;
  return `${prefix}${suffix}`;
});

const pick = (values) => fc.constantFrom(...values);
const sometimes = (arbitrary, oneIn) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary, weight: 1 });
const record = (fields) => fc.record(fields).map((value) => JSON.parse(JSON.stringify(value)));
const decimal = (units, digits) => (units / 10 ** digits).toFixed(digits);
const currency = pick(['EUR', 'EUR', 'EUR', ...Object.keys(DIGITS)]);

function conditions(oneIn) {
  const values = (all) =>
    sometimes(fc.oneof(pick(all), fc.array(pick(all), { minLength: 1, maxLength: 3 })), oneIn);
  return {
    channel: values(CHANNELS),
    brand: values(BRANDS),
    category: values(CATEGORIES),
    tag: values(TAGS),
    sku: values([...SKUS, ` ${SKUS[0]} `, 'elsewhere']),
  };
}

export const scope = record({ ...conditions(5), except: sometimes(record(conditions(4)), 5) });

const percent = fc.oneof(
  pick(['0', '5', '10', '12.5', '25', '50', '100', '33.333333333333336', '49.999999999999999999999']),
  fc.integer({ min: 0, max: 10_000 }).map((units) => decimal(units, 2)),
);
const margin = fc.oneof(percent, pick(['-10', '-99.99', '250']));
const rate = fc.oneof(
  pick(['1', '2', '0.5', '3', '36.5', '20082.05', '0.000049795713087']),
  fc.integer({ min: 1, max: 9_999_999 }).map((units) => decimal(units, 5)),
);
const units = fc.oneof(pick([0, 1, 500, 900, 1000]), fc.integer({ min: 0, max: 20_000 }));

const inCurrency = (make) =>
  fc.tuple(currency, units).map(([code, n]) => ({ currency: code, ...make(decimal(n, DIGITS[code])) }));
const typed = (type, fields) => fields.map((values) => ({ type, ...values }));
const discountTerms = fc.oneof(
  record({ percent, currency: sometimes(currency, 4) }),
  inCurrency((amount) => ({ amount })),
  inCurrency((salePrice) => ({ salePrice })),
);

const effect = fc.oneof(
  { weight: 2, arbitrary: typed('currency', record({ currency })) },
  {
    weight: 8,
    arbitrary: typed(
      'exchangeRate',
      record({ from: currency, to: currency, rate }).filter(({ from, to }) => from !== to),
    ),
  },
  { weight: 4, arbitrary: typed('markup', record({ percent: margin })) },
  { weight: 3, arbitrary: typed('floor', record({ percent: margin })) },
  { weight: 3, arbitrary: typed('tax', record({ percent })) },
  { weight: 2, arbitrary: typed('fee', record({ currency, amount: units.map((n) => decimal(n, 4)) })) },
  {
    weight: 5,
    arbitrary: fc
      .tuple(currency, pick([1, 2, 5, 10, 100, 1000]), fc.nat(999), pick(['up', 'down', 'nearest']))
      .map(([code, step, ending, mode]) => ({
        type: 'rounding',
        currency: code,
        step: decimal(step, DIGITS[code]),
        ending: decimal(ending % step, DIGITS[code]),
        mode,
      })),
  },
  {
    weight: 1,
    arbitrary: typed(
      'fixedPrice',
      inCurrency((amount) => ({ amount, final: amount.endsWith('1') })),
    ),
  },
  { weight: 10, arbitrary: typed('discount', discountTerms) },
  {
    weight: 4,
    arbitrary: typed(
      'discount',
      discountTerms.map((terms) => ({ ...terms, stack: true })),
    ),
  },
);

const setting = fc
  .tuple(effect, record({ scope, priority: sometimes(pick([-1e12, -1, 1, 1e12]), 6) }))
  .map(([fields, common]) => ({ ...fields, ...common }));

export const settings = fc
  .tuple(fc.array(setting, { maxLength: 30, size: 'max' }), sometimes(scope, 8))
  .map(([list, excluded]) => (excluded ? [...list, { type: 'exclusion', scope: excluded }] : list));

const amount = fc.oneof(
  { weight: 4, arbitrary: units.map((n) => decimal(n, 2)) },
  { weight: 2, arbitrary: fc.integer({ min: 0, max: 2_000_000 }).map((n) => decimal(n, 4)) },
  { weight: 1, arbitrary: fc.integer({ min: 0, max: 1e15 - 1 }).map((n) => decimal(n, 4)) },
);

const price = record({
  channel: pick(CHANNELS),
  sku: pick(SKUS),
  basePrice: amount,
  cost: sometimes(amount, 2),
  baseCurrency: currency,
  brand: fc.option(pick(BRANDS), { nil: undefined }),
  categories: fc.array(pick(CATEGORIES), { maxLength: 3 }),
  tags: fc.array(pick(TAGS), { maxLength: 3 }),
  removed: sometimes(fc.constant(true), 12),
});

/** Lists of prices, each a true block. */
export const blocks = fc.array(price, { minLength: 1, maxLength: 24, size: 'max' }).map((prices) => {
  const byBlock = new Map();
  for (const one of prices) {
    const key = `${fold(one.channel)} ${vBucketOf(fold(one.channel), one.sku)}`;
    byBlock.set(key, (byBlock.get(key) ?? new Map()).set(one.sku, one));
  }
  return [...byBlock.values()].map((bySku) => [...bySku.values()]);
});
