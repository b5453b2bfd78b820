import { deepStrictEqual } from 'node:assert';
import { Readable } from 'node:stream';
import { sizeOf } from '../../cli/demo/catalogue.js';
import { times } from '../../cli/demo/catalogue-settings.js';
import { drawBelow, shuffle } from '../../cli/demo/random.js';
import { importPrices } from '../../cli/import-prices.js';
import { CONTENT_TYPES } from '../../cli/input-file.js';
import type { ImportResult } from '../../schemas/changes.js';
import { type Figures, type Installation, inParallel } from '../installation.js';

const BULK_SIZE = 50_000;
const CLIENTS = 64;

/** Up to 20 requests, one after another, each a JSON array of changes to the first channel. */
export async function timeBulkChanges(installation: Installation): Promise<Figures> {
  const { catalogue, expected, client } = installation;
  const requests = Math.max(2, Math.ceil(catalogue.products / 100_000));
  const indexes = times(requests * BULK_SIZE, (serial) => drawBelow(catalogue.products, 120, serial));
  const bodies = times(requests, (request) => {
    const serials = times(BULK_SIZE, (place) => request * BULK_SIZE + place);
    return Buffer.from(
      JSON.stringify(serials.map((serial) => expected.changeBasePrice(indexes[serial], serial))),
    );
  });
  const { usage } = await installation.measure(async () => {
    for (const body of bodies) {
      const reply = await importPrices(client, {
        contentType: CONTENT_TYPES.json,
        stream: Readable.from(body),
      });
      deepStrictEqual([reply.accepted, reply.errors], [BULK_SIZE, []]);
    }
  });
  return { ...usage, count: indexes.length, checked: await installation.check(indexes.slice(0, 500)) };
}

/** No price is changed twice, since concurrent requests have no order. */
export async function timeSingleChanges(installation: Installation): Promise<Figures> {
  const { catalogue, expected, client } = installation;
  const count = Math.min(10_000, Math.ceil(sizeOf(catalogue) / 100));
  const indexes = times(count, shuffle(sizeOf(catalogue), 121));
  const changes = indexes.map((index, serial) => expected.changeBasePrice(index, -1 - serial));
  const { usage } = await installation.measure(() =>
    inParallel(CLIENTS, changes, async (change) => {
      const reply = await client.post<ImportResult>('/v1/prices', [change]);
      deepStrictEqual([reply.accepted, reply.errors], [1, []]);
    }),
  );
  return { ...usage, count, checked: await installation.check(indexes.slice(-500)) };
}
