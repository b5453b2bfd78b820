import {
  ChannelCount,
  ExportQuery,
  ListOf,
  ListQuery,
  PriceCounts,
  PriceListQuery,
  PriceParams,
  ScopeQuery,
} from '../../schemas/api.js';
import { Price } from '../../schemas/price.js';
import type { Scope } from '../../schemas/scope.js';
import { findPrice, scanPrices } from '../../src/catalog/read-prices.js';
import type { BlockRef } from '../../src/catalog/types.js';
import type { Engine } from '../../src/engine.js';
import { priceOf } from '../../src/files/price-of.js';
import { writePrices } from '../../src/files/write-prices.js';
import type { Counts } from '../../src/ports.js';
import { selectorOf } from '../../src/pricing/selector.js';
import { parseScope } from '../../src/rulebook/parse-setting.js';
import type { App } from '../app.js';
import { invalidCursor, pageByName, pageOf } from '../lists.js';
import { replyStream } from '../streams.js';

const tags = ['prices'];
const CONTENT_TYPES = { csv: 'text/csv; charset=utf-8', ndjson: 'application/x-ndjson' };

interface Position extends BlockRef {
  slot: number;
}

function encodeCursor({ channel, vBucket, slot }: Position): string {
  return Buffer.from(`${vBucket}:${slot}:${channel}`).toString('base64url');
}

function decodeCursor(cursor: string): Position {
  const parts = /^(\d+):(\d+):(.+)$/s.exec(Buffer.from(cursor, 'base64url').toString());
  if (!parts) throw invalidCursor();
  return { vBucket: Number(parts[1]), slot: Number(parts[2]), channel: parts[3] };
}

async function* listed(
  engine: Engine,
  scope: Scope,
  from?: Position,
): AsyncGenerator<Position & { price: Price }> {
  for await (const { block, slots } of scanPrices(engine, scope, from)) {
    const { channel, vBucket } = block;
    const firstSlot = channel === from?.channel && vBucket === from.vBucket ? from.slot : 0;
    for (const slot of slots) {
      if (slot >= firstSlot)
        yield { channel, vBucket, slot, price: priceOf(block, slot, engine.catalog.terms) };
    }
  }
}

async function count(engine: Engine, scope: Scope): Promise<Counts> {
  await engine.index.refresh();
  return engine.index.count([selectorOf(scope)]);
}

export function register(app: App, engine: Engine): void {
  app.get(
    '/v1/prices/:channel/:sku',
    { schema: { tags, summary: 'Read a price', params: PriceParams, response: { 200: Price } } },
    async ({ params }) => {
      const { block, slot } = await findPrice(engine, params.channel, params.sku);
      return priceOf(block, slot, engine.catalog.terms);
    },
  );

  app.get(
    '/v1/prices',
    {
      schema: { tags, summary: 'List prices', querystring: PriceListQuery, response: { 200: ListOf(Price) } },
    },
    async ({ query: { limit, cursor, ...scope } }) => {
      const from = cursor === undefined ? undefined : decodeCursor(cursor);
      const { items, next } = await pageOf(listed(engine, parseScope(scope), from), { limit }, encodeCursor);
      return { items: items.map(({ price }) => price), next };
    },
  );

  app.get(
    '/v1/prices/counts',
    {
      schema: {
        tags,
        summary: 'Count prices per vBucket',
        querystring: ScopeQuery,
        response: { 200: PriceCounts },
      },
    },
    async ({ query }) => {
      const { byVBucket } = await count(engine, parseScope(query));
      return Object.fromEntries([...byVBucket.entries()].filter(([, prices]) => prices > 0));
    },
  );

  app.get(
    '/v1/prices/export',
    { schema: { tags, summary: 'Export prices as CSV or NDJSON', querystring: ExportQuery } },
    ({ query: { format = 'csv', ...scope } }, reply) => {
      const pieces = writePrices(format, scanPrices(engine, parseScope(scope)), engine.catalog.terms);
      reply
        .type(CONTENT_TYPES[format])
        .header('content-disposition', `attachment; filename="prices.${format}"`);
      return reply.send(replyStream(pieces));
    },
  );

  app.get(
    '/v1/channels',
    {
      schema: {
        tags,
        summary: 'List the channels that have prices',
        querystring: ListQuery,
        response: { 200: ListOf(ChannelCount) },
      },
    },
    async ({ query }) => {
      const { byChannel } = await count(engine, {});
      const channels = [...byChannel.keys()].sort().map((name) => ({ name, prices: byChannel.get(name) }));
      return pageByName(channels, query);
    },
  );
}
