import { createHash, type Hash } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import type { IdempotentRequest } from '../schemas/revision.js';
import type { Caller } from '../src/rulebook/commit.js';

export function callerOf(request: FastifyRequest): Caller {
  const { confirm } = request.query as { confirm?: boolean };
  const idempotency = idempotencyOf(request);
  idempotency?.body.update(JSON.stringify(request.body ?? null));
  return { author: request.author, confirm, request: idempotency?.finish() };
}

/** Undefined without an `Idempotency-Key`. Pass the body through `body` before calling `finish`. */
export function idempotencyOf(
  request: FastifyRequest,
): { body: Hash; finish(): IdempotentRequest } | undefined {
  const header = request.headers['idempotency-key'];
  if (!header) return undefined;
  const key = createHash('sha256')
    .update(JSON.stringify([request.author, header]))
    .digest('hex')
    .slice(0, 32);
  const body = createHash('sha256').update(`${request.method} ${request.url}\n`);
  return { body, finish: () => ({ key, fingerprint: body.digest('hex').slice(0, 32) }) };
}
