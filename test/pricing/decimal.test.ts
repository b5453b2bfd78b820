import fc from 'fast-check';
import t from 'tap';
import { currencyNumber } from '../../src/pricing/currency.js';
import { formatAmount, formatMinor, parseAmount } from '../../src/pricing/decimal.js';

const [EUR, JPY, IQD, CLF] = ['EUR', 'JPY', 'IQD', 'CLF'].map(currencyNumber);

t.test('an amount is kept to four decimals, half up, as text or as a number', async (t) => {
  for (const [text, expected] of [
    ['0', 0],
    ['19.99', 199_900],
    ['.5', 5000],
    ['007.', 70_000],
    ['1.00005', 10_001],
    ['1.000049999', 10_000],
    ['0.99995', 10_000],
    ['0.0000001', 0],
    ['99999999999.9999', 999_999_999_999_999],
  ]) {
    t.equal(parseAmount(text), expected, text);
    t.equal(parseAmount(Number(text)), expected);
  }
  t.equal(parseAmount(0.1 + 0.2), 3000);
});

t.test('anything else is not an amount', async (t) => {
  for (const value of [
    '',
    '.',
    ' 1',
    '1,5',
    '1.2.3',
    '-1',
    '1e3',
    '1.00000x',
    -1,
    -1e-9,
    Number.NaN,
    1 / 0,
  ]) {
    t.equal(parseAmount(value), undefined, `${value}`);
  }
});

t.test("amounts are written with the currency's digits, and more only where needed", async (t) => {
  t.strictSame(
    [
      formatAmount(50_000, EUR),
      formatAmount(83_250, EUR),
      formatAmount(1, EUR),
      formatAmount(50_000, JPY),
      formatAmount(55_000, JPY),
    ],
    ['5.00', '8.325', '0.0001', '5', '5.5'],
  );
  t.strictSame(
    [EUR, JPY, IQD, CLF].map((currency) => formatMinor(1005, currency)),
    ['10.05', '1005', '1.005', '0.1005'],
  );
});

t.test('any amount reads back as it was written', async (t) => {
  const property = fc.property(
    fc.integer({ min: 0, max: 1e15 - 1 }),
    fc.constantFrom(EUR, JPY, IQD, CLF),
    (amount, currency) =>
      [formatAmount(amount, currency), Number(formatAmount(amount, currency))].every(
        (value) => parseAmount(value) === amount,
      ),
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 4, numRuns: 3000 }));
});
