import fc from 'fast-check';
import t from 'tap';
import { read } from './support.js';

const SEED = { seed: 7, numRuns: 400 };
const LOCALES = ['en-US', 'de-DE', 'fr-FR', 'de-CH', 'tr-TR', 'en-IN', 'sv-SE', 'pt-BR', 'he-IL', 'es-ES'];

async function amounts(cells: string[], options = {}) {
  const file = `sku;price\n${cells.map((cell, at) => `S${at};"${cell}"\n`).join('')}`;
  const { changes, rejected } = await read(file, { channel: 'c', baseCurrency: 'EUR', ...options });
  return [...changes, ...rejected]
    .sort((a, b) => a.row - b.row)
    .map((row) => ('reason' in row ? row.reason : Number(row.basePrice) / 10_000));
}

t.test('reads numbers as they are meant', async (t) => {
  const cases = {
    '2,4': 2.4,
    '1.234,56': 1234.56,
    '1 234,56': 1234.56,
    '1\u00a0234,56': 1234.56,
    '1\u202f234': 1234,
    '1,234.56': 1234.56,
    "1'234.5": 1234.5,
    '1.234.567': 1234567,
    '12,34,567.8': 1234567.8,
    '0,123': 0.123,
    '1234.567': 1234.567,
    '€ 12,-': 12,
    '12.5 eur': 12.5,
    '€.50': 0.5,
    '+3': 3,
    ' 7.10 ': 7.1,
    '１２．５': 12.5,
    '1.2345E+03': 1234.5,
    '2,5e-1': 0.25,
    '0.00005': 0.0001,
    '19.989999999999998': 19.99,
  };
  for (const [cell, value] of Object.entries(cases)) t.strictSame(await amounts([cell]), [value], cell);
});

t.test('rejects what is no amount', async (t) => {
  for (const cell of [
    'NaN',
    'n/a',
    '#REF!',
    'about 5',
    '5 kg',
    '1,2,3',
    '12 34',
    '1.2.3',
    '.',
    '5%',
    '5k',
    '0x10',
    '5-',
  ]) {
    t.match(await amounts([cell]), [/is not a number/], cell);
  }
  t.match(await amounts(['-5', '(5.00)', '€-5', '100000000000', '$5', '5 USD']), [
    /negative/,
    /negative/,
    /negative/,
    /10\^11/,
    /row's currency, EUR/,
    /row's currency, EUR/,
  ]);
});

t.test('takes the currency from a sign that only one currency has', async (t) => {
  const { changes } = await read('sku;price\nA;5 TL\nB;$5\n', { channel: 'c' });
  t.strictSame(
    changes.map(({ baseCurrency }) => baseCurrency),
    ['TRY', undefined],
  );
});

t.test('settles an ambiguous number by the rest of the file, or by the option', async (t) => {
  t.strictSame(await amounts(['1.234', '2,5']), [1234, 2.5]);
  t.strictSame(await amounts(['2.5', '1.234', '1,234']), [2.5, 1.234, 1234]);
  t.strictSame(await amounts(['1.234'], { baseCurrency: 'KWD' }), [1.234]);
  t.match(await amounts(['1.234', '2.5'], { decimal: 'comma' }), [1234, /option decimal/]);
  t.strictSame(await amounts(['1.234', '1,234'], { decimal: '.' }), [1.234, 1234]);
  const far = await amounts(['1.234', ...Array(30_000).fill('1'), '2,5']);
  t.strictSame([far[0], far.length], [1234, 30_002]);
});

t.test('refuses a file that leaves a number ambiguous', async (t) => {
  await t.rejects(amounts(['5', '1.234']), {
    code: 'invalid_file',
    message: /"1.234" in row 3 .* option decimal/,
  });
  await t.rejects(amounts(['1,234'], { baseCurrency: 'KWD' }), /option decimal/);
  await t.rejects(amounts(['2.5', '1.234', '2,5']), /both "2.5" in row 2 and "2,5" in row 4/);
  await t.rejects(amounts(['1.234', ...Array(10_000).fill(`1${' '.repeat(1000)}`), '2,5']), /too long after/);
});

t.test('never misreads what a locale writes, and reads all of it given the mark', async (t) => {
  const value = fc.tuple(fc.nat(999_999_999), fc.nat(4)).map(([units, digits]) => units / 10 ** digits);
  const style = fc.record({
    useGrouping: fc.boolean(),
    style: fc.constantFrom('decimal' as const, 'currency' as const),
  });
  const values = fc.array(
    fc.oneof(
      value,
      fc.nat(99_999),
      fc.nat(99_999).map((units) => units / 1000),
    ),
    { minLength: 1, maxLength: 4 },
  );
  let refused = 0;
  await fc.assert(
    fc.asyncProperty(values, fc.constantFrom(...LOCALES), style, async (numbers, locale, options) => {
      const format = new Intl.NumberFormat(locale, { ...options, currency: 'EUR', maximumFractionDigits: 4 });
      const cells = numbers.map((number) => format.format(number));
      const decimal = format.formatToParts(0.5).find(({ type }) => type === 'decimal')?.value;
      const isRight = (got: unknown[]) => got.join() === numbers.join();
      const unaided = await amounts(cells).then(
        isRight,
        (error) => ++refused > 0 && /ambiguous/.test(error.message),
      );
      return unaided && isRight(await amounts(cells, { decimal }));
    }),
    SEED,
  );
  t.ok(refused > 0 && refused < SEED.numRuns / 4, `${refused} files were ambiguous`);
});
