import { Value } from '@sinclair/typebox/value';
import t from 'tap';
import { Explanation } from '../../schemas/explanation.js';
import { priceOne, rulebookOf } from './blocks.js';

const explain = (price, settings) =>
  priceOne(price, rulebookOf(settings.map((setting) => ({ scope: {}, ...setting })))).explanation;
const reasons = (list) => list.map(({ setting, reason }) => [setting.id, reason]);

t.test('every step shows its value and its setting', async (t) => {
  const explanation = explain({ basePrice: '749.90', cost: '500', baseCurrency: 'TRY' }, [
    { type: 'currency', currency: 'EUR' },
    { type: 'exchangeRate', from: 'EUR', to: 'TRY', rate: 36.5 },
    { type: 'markup', percent: 35 },
    { type: 'fee', amount: 2.5, currency: 'EUR' },
    { type: 'tax', percent: 19 },
    { type: 'rounding', currency: 'EUR', step: 1, ending: 0.99, mode: 'nearest' },
    { type: 'discount', percent: 50 },
    { type: 'floor', percent: 5 },
    { type: 'discount', amount: 0.9, currency: 'EUR', stack: true },
  ]);
  t.ok(Value.Check(Explanation, explanation));
  t.strictSame(
    explanation.steps.map(({ step, value, setting }) => [step, value, setting?.id]),
    [
      ['basePrice', '749.90', undefined],
      ['currency', null, 1],
      ['exchangeRate', '20.54520548', 2],
      ['markup', '27.7360274', 3],
      ['fee', '30.2360274', 4],
      ['tax', '35.9808726', 5],
      ['minorUnit', '35.98', undefined],
      ['rounding', '35.99', 6],
      ['floor', '35.99', 8],
      ['discount', '18.00', 7],
      ['discount', '17.10', 9],
      ['discountRounding', '16.99', 6],
      ['discountFloor', '20.99', 8],
    ],
  );
});

t.test('each loser is named with the reason', async (t) => {
  const { steps, unused } = explain({ basePrice: '100', brand: 'Acme', categories: ['a/b'] }, [
    { type: 'markup', percent: 1, scope: { brand: 'acme', category: 'a/b' } },
    { type: 'markup', percent: 0, scope: { brand: 'acme', category: 'a/b' } },
    { type: 'markup', percent: 3, scope: { brand: 'acme', category: 'a' } },
    { type: 'markup', percent: 4 },
    { type: 'markup', percent: 5, scope: { sku: 'A1' }, priority: -1 },
    { type: 'markup', percent: 6, scope: { brand: 'other' } },
    { type: 'discount', percent: 10, scope: { sku: 'A1' } },
    { type: 'discount', percent: 30 },
    { type: 'fee', amount: 1, currency: 'USD' },
    { type: 'floor', percent: 5 },
  ]);
  t.strictSame(reasons(steps[1].lost), [
    [1, 'The winner is newer'],
    [3, 'The winner names a deeper category'],
    [4, 'The winner names the brand'],
    [5, 'The winner has a higher priority'],
  ]);
  t.strictSame(reasons(steps[2].lost), [[7, 'The winner gives a lower price than its 90.00']]);
  t.strictSame(reasons(unused), [
    [10, 'The price has no cost'],
    [9, 'It is for prices sold in USD'],
  ]);
});

t.test('a crossed rate shows both legs, and a missing one is the reason', async (t) => {
  const settings = [
    { type: 'currency', currency: 'KWD' },
    { type: 'exchangeRate', from: 'EUR', to: 'TRY', rate: 40 },
    { type: 'exchangeRate', from: 'EUR', to: 'KWD', rate: 0.3325 },
  ];
  const price = { basePrice: '4000', baseCurrency: 'TRY' };
  t.match(explain(price, settings).steps.slice(2), [
    { value: '100.00', currency: 'EUR' },
    { value: '33.250', currency: 'KWD' },
  ]);
  t.match(explain(price, settings.slice(0, 2)), {
    status: 'unpriced',
    reason: 'No exchange rate from TRY to KWD',
  });
});
