import Fastify, { type FastifyBaseLogger, LogController } from 'fastify';
import type { Engine } from '../src/engine.js';
import { messageOf, RepriceError } from '../src/errors.js';
import { LIMITS } from '../src/limits.js';
import { moduleNames } from '../src/module-names.js';
import { type AccessOptions, controlAccess, isLoopback } from './access.js';
import type { App, Routes } from './app.js';
import { serveDocs } from './docs.js';
import { serveMetrics } from './metrics.js';
import { sendProblem } from './problems.js';
import { closeDuringRestore } from './restore-gate.js';
import { completeQuerySchema, refuseUnknownBody, validatorCompiler } from './validation.js';

export async function buildServer(engine: Engine, access: AccessOptions = {}): Promise<App> {
  const app: App = Fastify({
    loggerInstance: engine.log as FastifyBaseLogger,
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit: LIMITS.bodyBytes,
    routerOptions: { maxParamLength: 3 * LIMITS.keyBytes },
    frameworkErrors: sendProblem,
    forceCloseConnections: 'idle',
    return503OnClosing: false,
  });
  const closing = new AbortController();
  app.decorate('closing', closing.signal);
  app.addHook('preClose', async () => closing.abort());
  app.addHook('onSend', async (_request, reply) => {
    reply.header('x-content-type-options', 'nosniff');
    if (closing.signal.aborted) reply.header('connection', 'close');
  });
  controlAccess(app, engine, access);
  closeDuringRestore(app, engine);

  app.addHook('onRoute', completeQuerySchema);
  app.addHook('preValidation', refuseUnknownBody);
  app.setValidatorCompiler(validatorCompiler);
  // Response schemas document the API. Compiling them would only slow the start.
  app.setSerializerCompiler(() => (data) => JSON.stringify(data));
  app.addContentTypeParser(
    'application/json',
    { parseAs: 'string' },
    async (_request: unknown, text: string) => parseJson(text),
  );
  app.setErrorHandler(sendProblem);
  app.setNotFoundHandler((request) => {
    throw new RepriceError('not_found', `There is no ${request.method} ${request.url.split('?')[0]}`);
  });

  await serveDocs(app);
  serveMetrics(app, engine);
  for (const routes of await routeModules()) {
    await app.register(async (context) => routes.register(context as App, engine));
  }
  return app;
}

function routeModules(): Promise<Routes[]> {
  const names = moduleNames(new URL('routes/', import.meta.url));
  return Promise.all(names.map((name) => import(`./routes/${name}.js`)));
}

function parseJson(text: string): unknown {
  try {
    return text.trim() === '' ? undefined : JSON.parse(text.trim());
  } catch (error) {
    throw new RepriceError('invalid_request', `The body is not JSON: ${messageOf(error)}`);
  }
}

/** Resolves to the server's URL. */
export async function listen(app: App, host: string, port: number): Promise<string> {
  if (!isLoopback(host) && !(await app.tokens.exist())) {
    throw new RepriceError(
      'cannot_start',
      `Anyone who can reach ${host} could change prices, so --host ${host} needs a token. Run \`reprice tokens add NAME\`, or give --tokens.`,
    );
  }
  try {
    return await app.listen({ host, port });
  } catch (error) {
    const inUse = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const reason = inUse ? 'the port is in use. Choose another with --port.' : messageOf(error);
    throw new RepriceError('cannot_start', `Cannot listen on ${host}:${port}: ${reason}`, { cause: error });
  }
}
