import t from 'tap';
import { readSettings } from '../../src/files/read-settings.js';
import { bytesOf, workbook } from './support.js';

const read = (file: string | Buffer, type = 'text/csv', options = {}) =>
  readSettings(bytesOf(file), type, options);

t.test('reads the same settings from CSV and from JSON', async (t) => {
  const settings = [
    { type: 'exchangeRate', scope: {}, from: 'EUR', to: 'TRY', rate: '35.125' },
    {
      type: 'markup',
      scope: { channel: ['de', 'at'], except: { brand: 'A, Inc.' } },
      percent: '-2.5',
      priority: 2,
    },
    { type: 'fixedPrice', scope: { sku: '007' }, amount: '1299.9', currency: 'EUR', final: true },
  ];
  const csv = [
    'Autumn settings',
    'Type;Channel;scope.sku;Except brand;From;To;Rate;Percent;Amount;Currency;Final;Priority',
    'Exchange rate;*;;;EUR;TRY;35,125;;;;;',
    'markup;de, at;;A\\, Inc.;;;;-2,5 %;;;no;2',
    ';;;;;;;;;;;',
    'fixedPrice;;007;;;;;;1.299,9 €;eur;yes;',
  ];
  t.strictSame(await read(csv.join('\r\n')), settings);
  t.strictSame(await read(JSON.stringify(settings), 'application/json'), settings);
});

t.test('takes a file without scope columns to mean the whole catalogue', async (t) => {
  t.strictSame(await read('type,percent\ntax,19\n'), [{ type: 'tax', scope: {}, percent: '19' }]);
});

t.test('refuses the whole file for one fault, and names it', async (t) => {
  for (const [file, message] of [
    ['type,brnd,percent\ndiscount,A,5', /Unknown column "brnd"/],
    ['type,brand,scope.brand\nexclusion,A,B', /Several columns/],
    ['type,brand,percent\ndiscount,A,5\ndiscount,,5', /Row 3: the scope is blank/],
    ['type,brand,percent\ndiscount,A,150', /Row 2: percent/],
    ['type,amount,currency\nfee,$5,EUR', /Row 2: amount "\$5" has a unit/],
    ['type,from,to,rate\nexchangeRate,USD,KRW,1.350', /option decimal/],
    ['brand,percent\nA,5', /"type"/],
    [workbook({ A: [['type']] }), /CSV or from a JSON array/],
  ] as const) {
    await t.rejects(read(file), message, String(message));
  }
  await t.rejects(read('[{"type":"tax","scope":{}}]', 'application/json'), /\[0\]\.percent/);
});
