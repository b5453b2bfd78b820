import { Readable } from 'node:stream';
import type { Routes } from '../../api/app.js';
import * as campaigns from '../../api/routes/campaigns.js';
import * as history from '../../api/routes/history.js';
import * as jobs from '../../api/routes/jobs.js';
import * as priceChanges from '../../api/routes/price-changes.js';
import * as priceSettings from '../../api/routes/price-settings.js';
import * as prices from '../../api/routes/prices.js';
import * as revisions from '../../api/routes/revisions.js';
import type { Engine } from '../../src/engine.js';
import { RepriceError } from '../../src/errors.js';
import type { Reply, Request } from '../promises/client.js';

const ROUTES: Routes[] = [campaigns, history, jobs, priceChanges, priceSettings, prices, revisions];

type Handler = (request: object, reply: object) => unknown;

/** The API's own handlers, called without Fastify, whose sockets and timers no seed could replay. */
export function serve(engine: Engine): (request: Request) => Promise<Reply> {
  const handlers = new Map<string, Handler>();
  const routeFor = (method: string) => (route: string, _options: object, handler: Handler) =>
    handlers.set(`${method} ${route}`, handler);
  const ignore = (): void => undefined;
  const app: any = {
    get: routeFor('GET'),
    post: routeFor('POST'),
    put: routeFor('PUT'),
    delete: routeFor('DELETE'),
    register: (plugin: (context: unknown) => void) => plugin(app),
    addHook: ignore,
    addContentTypeParser: ignore,
    removeContentTypeParser: ignore,
  };
  for (const routes of ROUTES) routes.register(app, engine);

  return async ({ method, route, params = {}, query = {}, body, idempotencyKey }) => {
    const handler = handlers.get(`${method} ${route}`) as Handler;
    const text = JSON.stringify(body ?? null);
    const request = {
      method,
      url: `${route} ${JSON.stringify([params, query])}`,
      author: 'simulation',
      headers: { 'content-type': 'application/json', 'idempotency-key': idempotencyKey },
      params,
      query,
      body: JSON.parse(text),
      get raw() {
        return Readable.from([Buffer.from(text)]);
      },
    };
    const reply = { status: () => reply, header: () => reply, send: (payload: unknown) => payload };
    try {
      return { status: 200, body: await handler(request, reply) };
    } catch (err) {
      const status = err instanceof RepriceError ? err.status : 500;
      if (status === 500 || status === 400) engine.log.error({ err }, `${method} ${route} failed`);
      return { status, body: undefined };
    }
  };
}
