import { deepStrictEqual, doesNotMatch } from 'node:assert';
import fc from 'fast-check';
import Papa from 'papaparse';
import t from 'tap';
import type { Block } from '../../src/catalog/block.js';
import { csvRow } from '../../src/files/csv-cells.js';
import { changeFromJson, isRejected } from '../../src/files/json-change.js';
import { priceOf } from '../../src/files/price-of.js';
import { writePrices } from '../../src/files/write-prices.js';
import { EXCLUDED, PRICED, stateOf, UNPRICED } from '../../src/pricing/columns.js';
import { currencyNumber } from '../../src/pricing/currency.js';
import { read } from './support.js';

const awkward = fc.constantFrom(...`=+-@'",;\\ \t\r\n|/a1.＝é😀`, 'sku', 'price', '="1"', 'sep=');
const text = fc.oneof(
  fc.string({ unit: awkward, minLength: 1, maxLength: 6 }),
  fc.string({ unit: 'grapheme', minLength: 1, maxLength: 4 }),
  fc.stringMatching(/^[\w-]{1,30}$/),
);
const units = fc.oneof(
  fc.nat(99_999).map((value) => value * 10),
  fc.integer({ min: 0, max: 1e15 - 1 }),
);
const currency = fc.constantFrom('EUR', 'JPY', 'KWD', 'CLF');
const amount = units.map((value) => `${Math.floor(value / 10_000)}.${`${value % 10_000}`.padStart(4, '0')}`);
const input = fc.record({
  sku: text,
  basePrice: amount,
  baseCurrency: currency,
  cost: fc.option(amount),
  brand: fc.option(text),
  categories: fc.array(text, { maxLength: 3 }),
  tags: fc.array(text, { maxLength: 3 }),
  version: fc.option(fc.maxSafeNat()),
});
const result = fc.record({
  status: fc.constantFrom(PRICED, EXCLUDED, UNPRICED),
  currency,
  price: units,
  off: fc.nat(2),
  prior: fc.option(units),
});

/** A block of the valid ones among the inputs, and the changes that made it. */
const catalogue = fc
  .tuple(text, fc.array(fc.tuple(input, result), { maxLength: 5 }))
  .map(([channel, rows]) => {
    const changes: any[] = rows
      .map(([fields]) => changeFromJson({ channel, ...fields }, 0))
      .filter((row) => !isRejected(row));
    const results = changes.map((_, slot) => rows[slot][1]);
    const texts = [''];
    const idOf = (term: string) => texts.push(term) - 1;
    const startsOf = (lengths: number[]) =>
      Int32Array.from([0, ...lengths], (_, at) => lengths.slice(0, at).reduce((a, b) => a + b, 0));
    const lists = (field: string) => ({
      starts: startsOf(changes.map((change) => change[field]?.length ?? 0)),
      ids: Int32Array.from(
        changes.flatMap((change) => change[field] ?? []),
        idOf,
      ),
    });
    const column = (field: string) => Float64Array.from(changes, (change) => change[field] ?? -1);
    const block = {
      channel: changes[0]?.channel ?? 'none',
      stamp: 3,
      skus: {
        bytes: Buffer.from(changes.map(({ sku }) => sku).join('')),
        starts: startsOf(changes.map(({ sku }) => Buffer.byteLength(sku))),
        at: (slot: number) => changes[slot].sku,
      },
      attributes: {
        baseCurrency: Int32Array.from(changes, (change) => currencyNumber(change.baseCurrency)),
        brand: Int32Array.from(changes, ({ brand }) => (brand === null ? 0 : idOf(brand))),
        categories: lists('categories'),
        tags: lists('tags'),
      },
      amounts: { basePrice: column('basePrice'), cost: column('cost'), version: column('version') },
      results: {
        state: Int32Array.from(results, (row) => stateOf(row.status, currencyNumber(row.currency))),
        price: Float64Array.from(results, (row) => (row.status === PRICED ? row.price : 0)),
        regularPrice: Float64Array.from(results, (row) => (row.status === PRICED ? row.price + row.off : 0)),
        priorPrice: Float64Array.from(results, (row) => row.prior ?? -1),
      },
    } as unknown as Block;
    return {
      block,
      changes,
      slots: changes.map((_, slot) => slot),
      terms: { size: texts.length, text: (id) => texts[id] },
    };
  });

async function exported(format: 'csv' | 'ndjson', { block, slots, terms }) {
  async function* parts() {
    yield { block, slots };
  }
  const pieces: Buffer[] = [];
  for await (const piece of writePrices(format, parts(), terms)) pieces.push(piece);
  return Buffer.concat(pieces).toString();
}

async function holds(check: (sample: any) => Promise<void>) {
  await fc.assert(fc.asyncProperty(catalogue, check), { seed: 11, numRuns: 500 });
}

const withoutRows = (changes) => JSON.parse(JSON.stringify(changes.map(({ row, ...change }) => change)));

for (const [format, type] of [
  ['csv', 'text/csv'],
  ['ndjson', 'application/x-ndjson'],
] as const) {
  t.test(`an export as ${format} imports back as the same inputs`, async (t) => {
    await t.resolves(
      holds(async (sample) => {
        const { changes, rejected } = await read(await exported(format, sample), {}, type);
        deepStrictEqual([withoutRows(changes), rejected], [withoutRows(sample.changes), []]);
      }),
    );
  });
}

t.test('both formats hold what the API shows, without the revision', async (t) => {
  await t.resolves(
    holds(async (sample) => {
      const prices = sample.slots.map((slot) => priceOf(sample.block, slot, sample.terms));
      const lines = prices.map(({ revision, ...price }) => `${JSON.stringify(price)}\n`);
      deepStrictEqual(await exported('ndjson', sample), lines.join(''));
      const { data } = Papa.parse(await exported('csv', sample), {
        header: true,
        skipEmptyLines: true,
        newline: '\n',
      });
      const figures = (row) =>
        [
          'basePrice',
          'cost',
          'version',
          'status',
          'price',
          'regularPrice',
          'currency',
          'priorPrice',
          'reason',
        ].map((name) => `${row[name] ?? ''}`);
      deepStrictEqual(data.map(figures), prices.map(figures));
    }),
  );
});

t.test('no cell starts a formula, whichever separator a spreadsheet splits on', async (t) => {
  await t.resolves(
    holds(async (sample) => {
      const file = await exported('csv', sample);
      for (const delimiter of [',', ';', '\t']) {
        const cells = Papa.parse<string[]>(file, { delimiter, newline: '\n' }).data.flat();
        for (const cell of cells) doesNotMatch(cell, /^\s*[=+\-@＝]/);
      }
    }),
  );
});

t.test('a row of a report guards text and leaves numbers alone', async (t) => {
  t.equal(csvRow(['=1+1', '-2.50', -3, null, 'a "b"', "'tis", '-x']), `'=1+1,-2.50,-3,,"a ""b""",'tis,'-x\n`);
});
