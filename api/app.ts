import type { Static, TSchema } from '@sinclair/typebox';
import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifyTypeProvider,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { Identity } from '../schemas/token.js';
import type { Tokens } from '../src/access/tokens.js';
import type { Engine } from '../src/engine.js';

interface TypeBoxProvider extends FastifyTypeProvider {
  validator: this['schema'] extends TSchema ? Static<this['schema']> : unknown;
  serializer: unknown;
}

export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  TypeBoxProvider
>;

/** What every module of routes/ exports. Each gets a context of its own, so its body parsers stay its own. */
export interface Routes {
  register(app: App, engine: Engine): void | Promise<void>;
}

declare module 'fastify' {
  interface FastifyRequest {
    /** Goes into the audit list. */
    author: string;
    access: Identity['access'];
  }
  interface FastifyInstance {
    /** Aborts when the server begins to close, so that held replies end. */
    closing: AbortSignal;
    tokens: Tokens;
  }
}
