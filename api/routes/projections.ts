import { type List, ListOf, ListQuery } from '../../schemas/api.js';
import {
  ProjectionParams,
  ProjectionReply,
  ProjectionStatus,
  SetAsidePrice,
} from '../../schemas/projection.js';
import { ConsumerStatus } from '../../schemas/status.js';
import type { Engine } from '../../src/engine.js';
import { forgetProjection, rebuildProjection } from '../../src/projections/control.js';
import { listProjections, listSetAside, readProjection } from '../../src/projections/status.js';
import { listConsumers } from '../../src/status/consumers.js';
import type { App } from '../app.js';
import { numericCursor, pageOf } from '../lists.js';

const tags = ['projections'];
const params = ProjectionParams;
const querystring = ListQuery;

function pageOfArray<Item>(items: Item[], query: ListQuery): Promise<List<Item>> {
  return pageOf(items.slice(numericCursor(query, 0)), query, (item) => items.indexOf(item));
}

export function register(app: App, engine: Engine): void {
  app.get(
    '/v1/consumers',
    {
      schema: {
        tags,
        summary: "List the consumers' lag and rate",
        querystring,
        response: { 200: ListOf(ConsumerStatus) },
      },
    },
    async ({ query }) => pageOfArray(await listConsumers(engine), query),
  );

  app.get(
    '/v1/projections',
    {
      schema: {
        tags,
        summary: 'List projections, with their lag and rate',
        querystring,
        response: { 200: ListOf(ProjectionStatus) },
      },
    },
    async ({ query }) => pageOfArray(await listProjections(engine), query),
  );

  app.get(
    '/v1/projections/:name',
    { schema: { tags, summary: 'Read a projection', params, response: { 200: ProjectionStatus } } },
    ({ params: { name } }) => readProjection(engine, name),
  );

  app.get(
    '/v1/projections/:name/set-aside',
    {
      schema: {
        tags,
        summary: 'List the prices that a projection refuses',
        params,
        querystring,
        response: { 200: ListOf(SetAsidePrice) },
      },
    },
    async ({ params: { name }, query }) => pageOfArray(await listSetAside(engine, name), query),
  );

  app.post(
    '/v1/projections/:name/rebuild',
    {
      schema: {
        tags,
        summary: 'Reset a projection and send it the whole catalogue',
        params,
        response: { 202: ProjectionReply },
      },
    },
    async ({ params: { name } }, reply) =>
      reply.status(202).send({ projection: await rebuildProjection(engine, name) }),
  );

  app.delete(
    '/v1/projections/:name',
    { schema: { tags, summary: 'Forget a projection that no process runs', params } },
    async ({ params: { name } }, reply) => {
      await forgetProjection(engine, name);
      return reply.status(204).send();
    },
  );
}
