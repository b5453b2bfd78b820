import { Readable } from 'node:stream';
import type { FastifyRequest } from 'fastify';
import type { App } from './app.js';

/** Leaves the bodies of a context's routes unread: all of them, or those that are not JSON. */
export function streamBodies(app: App, { exceptJson = false }: { exceptJson?: boolean } = {}): void {
  app.removeContentTypeParser(exceptJson ? ['text/plain'] : ['text/plain', 'application/json']);
  app.addContentTypeParser('*', (_request, _payload, done) => done(null));
  // A client that is still sending may not read a reply until it has been heard out.
  app.addHook('onSend', async (request) => {
    request.raw.resume();
  });
}

/** Stopping early leaves the connection open for the reply. */
export function bodyOf(request: FastifyRequest): AsyncIterable<Buffer> {
  return request.raw.iterator({ destroyOnReturn: false });
}

export function contentTypeOf(request: FastifyRequest): string {
  return request.headers['content-type'] ?? '';
}

/** A stream that fails partway breaks its connection, so a cut-off file never looks whole. */
export function replyStream(pieces: AsyncIterable<Buffer | string>): Readable {
  return Readable.from(pieces, { objectMode: false });
}
