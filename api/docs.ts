import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import { Problem } from '../schemas/api.js';
import type { App } from './app.js';

/** The OpenAPI document at /openapi.json, and a page to browse it at /docs. Call it before adding routes. */
export async function serveDocs(app: App): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Reprice', version: '1' },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }, {}],
    },
    transform: ({ schema, url }) => ({
      url,
      schema: { ...schema, response: { ...(schema?.response as object), default: Problem } },
    }),
  });
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    staticCSP: true,
    validatorUrl: false,
    theme: { title: 'Reprice API' },
  });
  app.get('/openapi.json', { schema: { hide: true } }, () => app.swagger());
}
