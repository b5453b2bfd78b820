import { ListOf, ListQuery, PriceParams } from '../../schemas/api.js';
import { HistoryEntry } from '../../schemas/history.js';
import { readPriceHistory } from '../../src/catalog/price-history.js';
import type { Engine } from '../../src/engine.js';
import type { App } from '../app.js';
import { invalidCursor, pageOf } from '../lists.js';

/** An entry's end, and its place among those that ended then. Neither new nor expired entries shift it. */
function cursorsOf(entries: readonly HistoryEntry[]): string[] {
  let place = 0;
  return entries.map(({ until }, i) => {
    place = until === entries[i - 1]?.until ? place + 1 : 0;
    return `${Date.parse(until ?? '')}-${place}`;
  });
}

export function register(app: App, engine: Engine): void {
  app.get(
    '/v1/prices/:channel/:sku/history',
    {
      schema: {
        tags: ['prices'],
        summary: 'List each price that was in force, newest first',
        params: PriceParams,
        querystring: ListQuery,
        response: { 200: ListOf(HistoryEntry) },
      },
    },
    async ({ params, query }) => {
      if (query.cursor !== undefined && !/^\d+-\d+$/.test(query.cursor)) throw invalidCursor();
      const entries = await readPriceHistory(engine, params.channel, params.sku);
      const cursors = cursorsOf(entries);
      const first = query.cursor === undefined ? 0 : cursors.indexOf(query.cursor);
      return pageOf(first < 0 ? [] : entries.slice(first), query, (entry) => cursors[entries.indexOf(entry)]);
    },
  );
}
