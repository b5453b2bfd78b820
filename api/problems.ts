import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import type { Problem } from '../schemas/api.js';
import { RepriceError } from '../src/errors.js';
import { LIMITS } from '../src/limits.js';

function knownError(error: FastifyError | RepriceError): RepriceError | undefined {
  if (error instanceof RepriceError) return error;
  if (error.statusCode === 413) {
    return new RepriceError(
      'limit_exceeded',
      `A JSON body may have at most ${LIMITS.bodyBytes / 2 ** 20} MB`,
    );
  }
  if (error.statusCode === 415) {
    return new RepriceError(
      'unsupported_media_type',
      'This call needs the header Content-Type: application/json',
    );
  }
  const isClients = error.statusCode !== undefined && error.statusCode >= 400 && error.statusCode < 500;
  return isClients ? new RepriceError('invalid_request', error.message) : undefined;
}

/** Answers any failure as `application/problem+json`. The message of an unforeseen one goes only to the log. */
export function sendProblem(
  error: FastifyError | RepriceError,
  request: FastifyRequest,
  reply: FastifyReply,
): void {
  const known = knownError(error);
  const status = known?.status ?? 500;
  if (status >= 500)
    request.log[status === 500 ? 'error' : 'warn']({ err: error, url: request.url }, 'A request failed');
  if (status === 503) reply.header('retry-after', '2');
  const problem: Problem = {
    title: STATUS_CODES[status] ?? 'Error',
    status,
    code: known?.code ?? 'internal',
    detail:
      known?.message ??
      `The request failed unexpectedly. The server's log has the cause, under ${request.id}.`,
  };
  reply.removeHeader('content-disposition');
  reply
    .status(status)
    .type('application/problem+json')
    .send(JSON.stringify({ ...problem, ...known?.extra }));
}
