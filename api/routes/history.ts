import { ListOf, ListQuery, PriceParams } from '../../schemas/api.js';
import { HistoryEntry } from '../../schemas/history.js';
import { readPriceHistory } from '../../src/catalog/price-history.js';
import type { Engine } from '../../src/engine.js';
import type { App } from '../app.js';
import { invalidCursor, pageOf } from '../lists.js';

/**
 * For each entry but the first: its end, and how many older ones ended then too. Neither new nor expired
 * entries shift that.
 */
function cursorsOf(entries: readonly HistoryEntry[]): string[] {
  const cursors = new Array<string>(entries.length);
  for (let i = entries.length - 1, place = 0; i > 0; i--) {
    const { until } = entries[i];
    place = until === entries[i + 1]?.until ? place + 1 : 0;
    cursors[i] = `${Date.parse(until ?? '')}-${place}`;
  }
  return cursors;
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
