import { gzipSync } from 'node:zlib';
import t from 'tap';
import { readChanges } from '../../src/files/read-changes.js';
import { LIMITS } from '../../src/limits.js';
import { bytesOf, read } from './support.js';

const SHOP = { channel: 'de', baseCurrency: 'EUR' };
const CLEAN =
  'channel,sku,basePrice,baseCurrency,brand,tags\nde,01234,1234.5,EUR,Müller,"a,b"\nde,B,2.4,EUR,,\n';
const EXPECTED = [
  {
    channel: 'de',
    sku: '01234',
    basePrice: 12_345_000,
    baseCurrency: 'EUR',
    brand: 'Müller',
    tags: ['a', 'b'],
  },
  { channel: 'de', sku: 'B', basePrice: 24_000, baseCurrency: 'EUR', brand: null, tags: null },
];
const SEMICOLONS =
  'Channel;SKU;Price;Currency;Vendor;Tags\nDE;01234;1.234,50 €;eur;Müller;a, b\nde;B;2,4;eur;;\n';
const NDJSON = 'application/x-ndjson';

const SAVED_AS = {
  'a clean file': CLEAN,
  'Windows line ends and a BOM': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
  'old Mac line ends': CLEAN.replaceAll('\n', '\r'),
  'mixed line ends': CLEAN.replace('\n', '\r\n'),
  'no last line end': CLEAN.trim(),
  'semicolons, decimal commas and other headers': SEMICOLONS,
  tabs: SEMICOLONS.replaceAll(';', '\t'),
  'a sep= line': `sep=;\r\n${SEMICOLONS}`,
  'a title and notes': `Prices, by SKU\nCurrency;EUR\n\n${SEMICOLONS}`,
  'empty rows': `${CLEAN.replace('\n', '\n\n  \n')},,,,,\n\n`,
  'padded cells': CLEAN.replaceAll(',', ', '),
  'headers as words': CLEAN.replace('basePrice,baseCurrency', ' Base Price ,BASE_CURRENCY'),
  'an empty last column': CLEAN.replaceAll('\n', ',\n'),
  'a SKU kept as a formula': CLEAN.replace('01234', '="01234"'),
  gzip: gzipSync(CLEAN),
};

for (const [name, file] of Object.entries(SAVED_AS)) {
  t.test(`reads CSV with ${name}`, async (t) => {
    const { changes, rejected } = await read(file);
    t.strictSame(rejected, []);
    t.strictSame(
      changes.map(({ row, ...change }) => change),
      EXPECTED,
    );
  });
}

t.test('reads the same changes from JSON and NDJSON, by their type or by their look', async (t) => {
  const values = EXPECTED.map((change) => ({ ...change, basePrice: change.basePrice / 10_000 }));
  const lines = values.map((value) => JSON.stringify(value)).join('\r\n');
  const expected = EXPECTED.map((change, at) => ({ row: at + 1, ...change }));
  for (const [file, type] of [
    [JSON.stringify(values), 'application/json; charset=utf-8'],
    [gzipSync(JSON.stringify(values)), 'application/gzip'],
    [lines, NDJSON],
    [gzipSync(lines), 'application/octet-stream'],
  ] as const) {
    t.strictSame((await read(file, {}, type)).changes, expected, type);
  }
});

t.test('reads another encoding only when told to', async (t) => {
  const file = Buffer.from('sku;price;brand\nA;5 \x80;M\xfcller\n', 'latin1');
  await t.rejects(read(file, SHOP), { code: 'invalid_file', message: /option encoding/ });
  t.match((await read(file, { ...SHOP, encoding: 'windows-1252' })).changes, [
    { basePrice: 50_000, brand: 'Müller' },
  ]);
  const utf16 = Buffer.from(`\ufeff${CLEAN}`, 'utf16le');
  t.match((await read(utf16, {}, 'text/csv; charset=utf-16le')).changes, EXPECTED);
});

t.test('maps columns, prefers exact names and reports the rest', async (t) => {
  const file =
    'רשת,ברקוד,מחיר (₪),price,cost,Note: x,category,categories\nא,1,2.5,9,3,hi,"A, B/C","D,E\\, F"\n';
  const map = ['channel:רשת', 'sku:ברקוד', 'basePrice:מחיר (₪)', 'cost:', 'brand:note: X'];
  const { changes, ignoredColumns } = await read(file, { map });
  t.strictSame(changes, [
    { row: 2, channel: 'א', sku: '1', basePrice: 25_000, brand: 'hi', categories: ['A, B/C', 'D', 'E, F'] },
  ]);
  t.strictSame(ignoredColumns, ['price', 'cost']);
  t.match(await read('sku,price,basePrice\nA,1,2\n', SHOP), {
    changes: [{ basePrice: 20_000 }],
    ignoredColumns: ['price'],
  });
});

t.test('rejects a bad row alone, under the number that a spreadsheet shows', async (t) => {
  const rows = [
    'List',
    'sku,price,brand',
    'A,1,"two\nlines"',
    'B,,x',
    '',
    'C,1,5,x',
    'D,1',
    ',3,x',
    'E,-1,x',
  ];
  const { changes, rejected } = await read([...rows, '7.29E+12,1,x', 'F,2,x', 'Total,3,'].join('\n'), SHOP);
  t.strictSame(
    changes.map(({ sku, row }) => [sku, row]),
    [
      ['A', 3],
      ['F', 11],
    ],
  );
  t.match(rejected, [
    { row: 4, reason: 'basePrice is blank', channel: 'de', sku: 'B' },
    { row: 6, reason: /header has 3 cells and the row has 4/, sku: 'C' },
    { row: 7, reason: /row has 2/, sku: 'D' },
    { row: 8, reason: 'sku is blank' },
    { row: 9, reason: /negative/ },
    { row: 10, reason: /spreadsheet has rounded/ },
    { row: 12, reason: /total/ },
  ]);
  const lines = await read('{"sku":"A"}\n\n{"sku":\n[]\n{"sku":"B"}', SHOP, NDJSON);
  t.match(lines, {
    changes: [{ row: 1 }, { row: 5 }],
    rejected: [{ row: 3, reason: /not JSON/ }, { row: 4 }],
  });
});

t.test('reads removals and versions', async (t) => {
  const { changes, rejected } = await read(
    'sku,price,deleted,version\nA,,TRUE,7\nB,1,,\nC,1,maybe,\nD,1,,1.5\n',
    SHOP,
  );
  t.strictSame(changes, [
    { row: 2, ...SHOP, sku: 'A', deleted: true, version: 7 },
    { row: 3, ...SHOP, sku: 'B', basePrice: 10_000 },
  ]);
  t.match(rejected, [{ reason: /deleted/ }, { reason: /version/ }]);
});

t.test('refuses a file that is broken as a whole, and names the cause', async (t) => {
  const long = 'x'.repeat(LIMITS.rowBytes * 2);
  for (const [file, options, type, message] of [
    ['', SHOP, 'text/csv', /empty/],
    ['sku,price\nA,1\nB,"2\nC,3\n', SHOP, 'text/csv', /row 3: a quote is never closed/],
    ['sku,price\n"A" x,1\nB,2\n"C",3\n', SHOP, 'text/csv', /row 2: text follows/],
    [`sku,price\n"${long}`, SHOP, 'text/csv', /row 2: it is over/],
    ['Artikel;Preis\nA;1\n', SHOP, 'text/csv', /sku:HEADER.*"Artikel", "Preis"/],
    ['sku,Preis\nA,1\n', SHOP, 'text/csv', /basePrice:HEADER/],
    ['sku,price\nA,1\n', {}, 'text/csv', /option channel/],
    ['sku,price,Price\nA,1,2\n', SHOP, 'text/csv', /Several columns/],
    [CLEAN, { map: ['cost:EK'] }, 'text/csv', /"EK", and there is none/],
    [CLEAN, { map: ['colour:EK'] }, 'text/csv', /not FIELD:HEADER/],
    [CLEAN, { baseCurrency: 'EURO' }, 'text/csv', /option baseCurrency/],
    [CLEAN, { encoding: 'klingon' }, 'text/csv', /option encoding/],
    [CLEAN, {}, 'image/png', /content type/],
    [gzipSync(CLEAN).subarray(0, -9), {}, 'text/csv', /gzip/],
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), {}, 'application/vnd.ms-excel', /old \.xls/],
    ['[{"sku":"A"},\n{"sku" 1}]', SHOP, 'application/json', /broken in line 2/],
    ['{"sku":"A"}', SHOP, 'application/json', /must be an array/],
    ['[\n{"sku":"A"}\n]', SHOP, NDJSON, /a JSON array, not NDJSON/],
    [`{}\n${long}`, SHOP, NDJSON, /Line 2 is longer/],
  ] as const) {
    await t.rejects(read(file, options as never, type), { name: 'RepriceError', message }, String(message));
  }
});

t.test('reads rows that straddle pieces, however the bytes arrive', async (t) => {
  const count = 30_000;
  const rows = Array.from({ length: count }, (_, at) => `价${at},${at},"ü\r\n""${at % 7}"""\r\n`);
  const file = `sku,price,brand\r\n${rows.join('')}`;
  for (const size of [1021, 10_000_000]) {
    let right = 0;
    for await (const { changes } of readChanges(bytesOf(file, size), 'text/csv', SHOP).chunks) {
      for (const { row, sku, brand } of changes) {
        if (row === right + 2 && sku === `价${right}` && brand === `ü\r\n"${right % 7}"`) right++;
      }
    }
    t.equal(right, count);
  }
});

t.test('reads no further ahead than it is asked to, and lets go of its source', async (t) => {
  let sent = 0;
  let isClosed = false;
  async function* endless() {
    try {
      yield Buffer.from('sku,price\n');
      for (; ; sent += 40_000) yield Buffer.from('A,1\n'.repeat(10_000));
    } finally {
      isClosed = true;
    }
  }
  for await (const _ of readChanges(endless(), 'text/csv', SHOP).chunks) break;
  t.ok(sent < 500_000);
  t.ok(isClosed);
});

t.test('passes on a failure of the upload as it is', async (t) => {
  async function* cutOff() {
    yield gzipSync(CLEAN.repeat(5000), { level: 0 }).subarray(0, 300_000);
    throw new Error('aborted');
  }
  const drain = async () => {
    for await (const _ of readChanges(cutOff(), 'text/csv', {}).chunks);
  };
  await t.rejects(drain(), { name: 'Error', message: 'aborted' });
});
