import type { Hash } from 'node:crypto';
import { Type } from '@sinclair/typebox';
import { ListOf, ListQuery, PriceParams, RemovalQuery } from '../../schemas/api.js';
import { ImportResult, RejectedChange } from '../../schemas/changes.js';
import { ImportQuery, PriceChangeInput } from '../../schemas/price.js';
import { findPrice } from '../../src/catalog/read-prices.js';
import { rejectedChanges } from '../../src/changes/rejected.js';
import { submitChanges, wasSubmitted } from '../../src/changes/submit.js';
import type { Engine } from '../../src/engine.js';
import { RepriceError } from '../../src/errors.js';
import { defaultsOf } from '../../src/files/fields.js';
import { readChanges } from '../../src/files/read-changes.js';
import { fold } from '../../src/pricing/fold.js';
import type { App } from '../app.js';
import { callerOf, idempotencyOf } from '../caller.js';
import { numericCursor, pageOf } from '../lists.js';
import { bodyOf, contentTypeOf, streamBodies } from '../streams.js';
import { documentedOnly } from '../validation.js';

const tags = ['prices'];

async function* hashing(body: AsyncIterable<Buffer>, hash: Hash | undefined): AsyncGenerator<Buffer> {
  for await (const piece of body) {
    hash?.update(piece);
    yield piece;
  }
}

export function register(app: App, engine: Engine): void {
  streamBodies(app);

  app.post(
    '/v1/prices',
    {
      schema: {
        tags,
        summary: 'Apply price changes',
        description:
          'A JSON array, NDJSON, CSV or a workbook. Answers once they are durable, priced and readable.',
        querystring: ImportQuery,
        body: documentedOnly(Type.Array(PriceChangeInput)),
        response: { 200: ImportResult },
      },
    },
    async (request): Promise<ImportResult> => {
      const { confirm, dryRun, replace, ...fileOptions } = request.query;
      const { channel } = defaultsOf(fileOptions);
      if (replace && channel === undefined) {
        throw new RepriceError('invalid_request', 'replace=true needs the query option "channel"');
      }
      const idempotency = idempotencyOf(request);
      const file = readChanges(
        hashing(bodyOf(request), idempotency?.body),
        contentTypeOf(request),
        fileOptions,
      );
      const options = {
        confirm,
        dryRun,
        replace: replace ? channel : undefined,
        request: idempotency?.finish,
      };
      return { ...(await submitChanges(engine, file.chunks, options)), ...file.report() };
    },
  );

  app.delete(
    '/v1/prices/:channel/:sku',
    { schema: { tags, summary: 'Remove a price', params: PriceParams, querystring: RemovalQuery } },
    async (request, reply) => {
      const { params, query } = request;
      const idempotent = callerOf(request).request;
      if (!(await wasSubmitted(engine, idempotent))) await findPrice(engine, params.channel, params.sku);
      const removal = {
        row: 1,
        channel: fold(params.channel),
        sku: params.sku.trim(),
        deleted: true,
        version: query.version,
      };
      const { errors, ignored } = await submitChanges(engine, [{ changes: [removal], rejected: [] }], {
        request: () => idempotent,
      });
      if (errors.length > 0) throw new RepriceError('damaged', errors[0].reason);
      if (ignored > 0)
        throw new RepriceError(
          'conflict',
          `The stored version is at or above ${query.version}, so the price stays`,
        );
      return reply.status(204).send();
    },
  );

  app.get(
    '/v1/rejected-changes',
    {
      schema: {
        tags,
        summary: 'List rejected price changes, newest first',
        querystring: ListQuery,
        response: { 200: ListOf(RejectedChange) },
      },
    },
    ({ query }) =>
      pageOf(rejectedChanges(engine, numericCursor(query, Number.POSITIVE_INFINITY)), query, ({ id }) => id),
  );
}
