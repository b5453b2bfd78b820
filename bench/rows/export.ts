import { deepStrictEqual } from 'node:assert';
import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import Papa from 'papaparse';
import { indexOf, sizeOf } from '../../cli/demo/catalogue.js';
import { formatBytes } from '../../cli/output.js';
import type { Bench } from '../bench.js';
import type { Figures, Installation } from '../installation.js';

const CHECKED_ROWS = 10_000;
const NEWLINE = 10;

/** Counts a file's lines and returns the first and every `step`th, without decoding the others. */
async function sampleLines(file: string, step: number): Promise<{ lines: number; sample: string[] }> {
  const sample: string[] = [];
  let lines = 0;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 22 })) {
    const bytes = Buffer.concat([rest, chunk]);
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      if (lines++ % step === 0) sample.push(bytes.toString('utf8', start, end + 1));
      start = end + 1;
    }
    rest = bytes.subarray(start);
  }
  return { lines, sample };
}

export async function timeExport(bench: Bench, installation: Installation): Promise<Figures> {
  const { catalogue, expected } = installation;
  const count = sizeOf(catalogue);
  const file = bench.newPath('export.csv');
  try {
    const { reply, usage } = await installation.timeCommand<{ bytes: number }>('export', file);
    const { lines, sample } = await sampleLines(file, Math.ceil(count / CHECKED_ROWS));
    deepStrictEqual(lines - 1, count, `The export has ${lines - 1} rows instead of ${count}`);
    const rows = Papa.parse<Record<string, string>>(sample.join(''), {
      header: true,
      skipEmptyLines: true,
    }).data;
    for (const { channel, sku, status, currency, price, regularPrice } of rows) {
      const outcome = { status, currency, price: price || null, regularPrice: regularPrice || null };
      expected.check(indexOf(catalogue, channel, sku), outcome);
    }
    return { ...usage, count, checked: rows.length, notes: [`${formatBytes(reply.bytes)} of CSV`] };
  } finally {
    await rm(file, { force: true });
  }
}
