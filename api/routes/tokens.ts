import { Type } from '@sinclair/typebox';
import { ListOf, ListQuery } from '../../schemas/api.js';
import { Identity, NewToken, Token } from '../../schemas/token.js';
import type { App } from '../app.js';
import { pageByName } from '../lists.js';

const tags = ['access'];

export function register(app: App): void {
  app.get(
    '/v1/me',
    { schema: { tags, summary: 'Who the caller is', response: { 200: Identity } } },
    (request) => ({
      name: request.author,
      access: request.access,
    }),
  );

  app.get(
    '/v1/tokens',
    { schema: { tags, summary: 'List tokens', querystring: ListQuery, response: { 200: ListOf(Token) } } },
    async ({ query }) => {
      const tokens = await app.tokens.list(true);
      const shown = tokens.map(({ name, access, createdAt }) => ({ name, access, createdAt }));
      return pageByName(
        shown.sort((a, b) => (a.name < b.name ? -1 : 1)),
        query,
      );
    },
  );

  app.post(
    '/v1/tokens',
    { schema: { tags, summary: 'Add a token', body: Identity, response: { 201: NewToken } } },
    async ({ body }, reply) => reply.status(201).send(await app.tokens.add(body)),
  );

  app.delete(
    '/v1/tokens/:name',
    { schema: { tags, summary: 'Remove a token', params: Type.Pick(Identity, ['name']) } },
    async ({ params }, reply) => {
      await app.tokens.remove(params.name);
      return reply.status(204).send();
    },
  );
}
