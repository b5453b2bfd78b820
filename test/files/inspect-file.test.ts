import { gzipSync } from 'node:zlib';
import t from 'tap';
import { inspectFile } from '../../src/files/inspect-file.js';
import { bytesOf, workbook } from './support.js';

const inspect = (file: string | Buffer, options = {}) =>
  inspectFile(bytesOf(file), 'application/octet-stream', options);
const FILE = `Liste\n\nArtikel;Price;Marke\n${Array.from({ length: 200_000 }, (_, at) => `ü${at};2,5;"x"\n`).join('')}`;

t.test('shows the header and the first rows of a file that is cut off anywhere', async (t) => {
  for (const bytes of [Buffer.from(FILE), gzipSync(FILE)]) {
    for (let cut = 0; cut < 16; cut++) {
      const { headers, rows } = await inspect(bytes.subarray(0, 256 * 1024 + cut));
      t.strictSame([headers, rows.length, rows[0]], [['Artikel', 'Price', 'Marke'], 10, ['ü0', '2,5', 'x']]);
    }
  }
});

t.test('shows the mapping that an import would use, and what it lacks', async (t) => {
  t.match(await inspect(FILE), { format: 'csv', mapping: { basePrice: 'Price' }, problem: /sku:HEADER/ });
  t.hasStrict(await inspect(FILE, { channel: 'de', map: ['sku:Artikel'] }), {
    mapping: { sku: 'Artikel', basePrice: 'Price' },
    ignoredColumns: ['Marke'],
    problem: undefined,
  });
});

t.test("offers a workbook's sheets to choose from", async (t) => {
  const file = workbook({
    A: [['sku', 'price']],
    B: [
      ['sku', 'cost'],
      ['X', 1.5],
    ],
  });
  t.match(await inspect(file), { format: 'xlsx', sheets: ['A', 'B'], problem: /option sheet/ });
  t.hasStrict(await inspect(file, { sheet: 'B' }), { headers: ['sku', 'cost'], rows: [['X', '1.5']] });
});
