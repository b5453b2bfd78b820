import { collectDefaultMetrics, Histogram, Registry } from 'prom-client';
import { SECOND } from '../src/clock.js';
import type { Engine } from '../src/engine.js';
import { InstallationMetrics } from '../src/status/metrics.js';
import type { App } from './app.js';

let processRegistry: Registry | undefined;

/** Begun at the first scrape: sampling the event loop would keep a short command busy for nothing. */
function processMetrics(): Registry {
  if (!processRegistry) {
    processRegistry = new Registry();
    collectDefaultMetrics({ register: processRegistry });
  }
  return processRegistry;
}

/** Call it before adding routes, so that it times them all. */
export function serveMetrics(app: App, engine: Engine): void {
  const installation = new InstallationMetrics(engine);
  const requests = new Histogram({
    name: 'http_request_duration_seconds',
    help: 'Time to answer a request',
    labelNames: ['method', 'route', 'status'],
    registers: [installation.registry],
  });
  app.addHook('onResponse', async ({ method, routeOptions }, { statusCode, elapsedTime }) => {
    if (routeOptions.url)
      requests.observe({ method, route: routeOptions.url, status: statusCode }, elapsedTime / SECOND);
  });
  app.get(
    '/metrics',
    { schema: { tags: ['operations'], summary: 'Metrics for Prometheus' } },
    async (_request, reply) => {
      await installation.update();
      const registry = Registry.merge([installation.registry, processMetrics()]);
      return reply.type(registry.contentType).send(await registry.metrics());
    },
  );
}
