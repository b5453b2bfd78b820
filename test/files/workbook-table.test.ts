import t from 'tap';
import { WORKBOOK_LIMITS } from '../../src/files/workbook-table.js';
import { read, workbook } from './support.js';

const SHOP = { channel: 'de', baseCurrency: 'EUR' };
const PRICES = [
  ['SKU', 'Price'],
  ['A', 1],
];

t.test('reads the sheet that holds prices, with numbers as numbers', async (t) => {
  const file = workbook({
    Notes: [['Read me']],
    List: [
      ['Autumn'],
      [],
      ['SKU', 'Price', 'Cost', 'Brand'],
      [4006381333931, 1.234, 0.1 + 0.2, 'Müller'],
      ['007', '2,5', null, null, 'a note'],
      ['C', 3, { error: '#N/A' }],
      [2 ** 60, 1],
    ],
  });
  const { changes, rejected } = await read(file, SHOP, 'application/octet-stream');
  t.strictSame(changes, [
    { row: 4, ...SHOP, sku: '4006381333931', basePrice: 12_340, cost: 3000, brand: 'Müller' },
    { row: 5, ...SHOP, sku: '007', basePrice: 25_000, cost: null, brand: null },
  ]);
  t.match(rejected, [
    { row: 6, reason: 'cost "#N/A" is not a number' },
    { row: 7, reason: /as text/ },
  ]);
});

t.test('asks which sheet when several hold prices', async (t) => {
  const file = workbook({ Old: PRICES, New: [PRICES[0], ['B', 2]] });
  await t.rejects(read(file, SHOP), /option sheet to one of "Old", "New"/);
  await t.rejects(read(file, { ...SHOP, sheet: 'Next' }), /no sheet "Next"/);
  t.match((await read(file, { ...SHOP, sheet: 'New' })).changes, [{ sku: 'B' }]);
});

t.test('refuses a workbook that is cut short, or would not fit in memory', async (t) => {
  await t.rejects(read(workbook({ A: PRICES }).subarray(0, 200), SHOP), { code: 'invalid_file' });
  const farCell = '<row r="1000000"><c r="XFD1000000"><v>1</v></c></row>';
  await t.rejects(read(workbook({ A: farCell }), SHOP), { code: 'limit_exceeded', message: /cells/ });
  const huge = workbook({ A: ' '.repeat(WORKBOOK_LIMITS.unpackedBytes) });
  await t.rejects(read(huge, SHOP), { code: 'limit_exceeded', message: /Unpacked/ });
});
