import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import t from 'tap';
import { firstCheckpoint } from '../../cli/replay/checkpoint.js';
import { logFormatOf } from '../../cli/replay/log-format.js';
import { runsOf } from '../../cli/replay/runs.js';
import { bytesOf, read } from '../files/support.js';

const SHOP = { channel: 'de', baseCurrency: 'EUR' };
const ROWS = Array.from({ length: 40 }, (_, at) => at);
const LOGS = {
  csv: `\ufeffLog\r\nsku;price;brand\r\n${ROWS.map((at) => [`ü${at};1;12" pipe`, `${at};2;"a\r\n""b"""`][at % 2]).join('\r\n')}`,
  ndjson: ROWS.map((at) => `{"sku":"ü${at}"}\n`).join('\n'),
};

async function runs(log: string, checkpoint, runRows: number, pieceBytes: number) {
  const found: any[] = [];
  const format = logFormatOf(Buffer.from(log), SHOP);
  for await (const run of runsOf(bytesOf(log, pieceBytes), format, checkpoint, runRows)) found.push(run);
  return found;
}

for (const [name, log] of Object.entries(LOGS)) {
  t.test(`the runs of a ${name} log hold each of its rows once, under its own number`, async (t) => {
    const { header, headerRows, contentType } = logFormatOf(Buffer.from(log), SHOP);
    const expected = (await read(log, SHOP, contentType)).changes;
    t.equal(expected.length, ROWS.length);
    const property = fc.asyncProperty(
      fc.integer({ min: 3, max: 20 }),
      fc.integer({ min: 1, max: 99 }),
      async (runRows, size) => {
        const changes: unknown[] = [];
        let rows = 0;
        for (const run of await runs(log, firstCheckpoint(''), runRows, size)) {
          const part = await read(
            Buffer.concat(rows === 0 ? run.pieces : [header, ...run.pieces]),
            SHOP,
            contentType,
          );
          changes.push(
            ...part.changes.map((change) => ({
              ...change,
              row: change.row + Math.max(0, rows - headerRows),
            })),
          );
          rows += run.rows;
        }
        deepStrictEqual(changes, expected);
      },
    );
    await t.resolves(fc.assert(property, { seed: 5, numRuns: 50 }));
  });
}

t.test('a run that may have been sent is cut as it was, whatever has changed since', async (t) => {
  const [first, second] = await runs(LOGS.ndjson, firstCheckpoint(''), 10, 50);
  const checkpoint = { ...firstCheckpoint(''), applied: first.end, digest: first.digest, sent: second.end };
  for (const runRows of [1, 1000]) {
    const [again] = await runs(LOGS.ndjson.repeat(2), checkpoint, runRows, 7);
    t.strictSame([again.end, again.digest], [second.end, second.digest]);
    t.strictSame(Buffer.concat(again.pieces), Buffer.concat(second.pieces));
  }
  await t.rejects(runs(LOGS.ndjson.replace('0', '9'), checkpoint, 10, 50), /no longer starts with/);
  await t.rejects(runs(LOGS.ndjson.slice(0, 20), checkpoint, 10, 50), /no longer starts with/);
});
