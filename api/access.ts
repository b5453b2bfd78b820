import { type AddressInfo, BlockList, isIP } from 'node:net';
import type { FastifyRequest } from 'fastify';
import type { Identity } from '../schemas/token.js';
import { hashOf, parseTokens } from '../src/access/secrets.js';
import { LOCAL_USER, Tokens } from '../src/access/tokens.js';
import type { Engine } from '../src/engine.js';
import { RepriceError } from '../src/errors.js';
import type { App } from './app.js';

export interface AccessOptions {
  /** The text of `--tokens`. */
  tokens?: string;
  /** Known to whoever can read the data directory, and so has all of the data anyway. */
  ownerSecret?: string;
}

/** The console's files, the API's docs and the probes hold no data. */
const PROTECTED = /^\/(v1\/|metrics$)/;
const POSTS_THAT_ONLY_READ = /^\/v1\/(previews|prices\/inspect)/;
/** These reveal tokens. */
const READS_FOR_WRITERS = /^\/v1\/(tokens|backup)/;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[(.*)]$/, '$1');
  const family = isIP(address);
  return family === 0
    ? address.toLowerCase() === 'localhost'
    : LOOPBACK.check(address, family === 6 ? 'ipv6' : 'ipv4');
}

export function controlAccess(
  app: App,
  engine: Engine,
  { tokens: configured, ownerSecret }: AccessOptions,
): void {
  const tokens = new Tokens(engine, parseTokens(configured));
  const ownerHash = ownerSecret && hashOf(ownerSecret);
  app.decorate('tokens', tokens);
  app.decorateRequest('author', LOCAL_USER.name);
  app.decorateRequest('access', LOCAL_USER.access);

  async function identify(request: FastifyRequest): Promise<Identity | undefined> {
    const secret = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (secret !== undefined && hashOf(secret) === ownerHash) return LOCAL_USER;
    if (await tokens.exist()) return secret === undefined ? undefined : tokens.find(secret);
    // A server that others can reach stays shut when its last token is removed.
    if (!(app.addresses() as AddressInfo[]).every(({ address }) => isLoopback(address))) return undefined;
    refuseWebPages(request);
    return LOCAL_USER;
  }

  app.addHook('onRequest', async (request, reply) => {
    // The route, not the path as sent, which may be spelt in many ways.
    const route = request.routeOptions.url ?? '';
    if (!PROTECTED.test(route)) {
      if (!isLoopback(request.hostname) && !route.startsWith('/health') && !(await tokens.exist()))
        refuseWebPages(request);
      return;
    }
    const identity = await identify(request);
    if (!identity) {
      reply.header('www-authenticate', 'Bearer');
      throw new RepriceError(
        'unauthorized',
        'This call needs a valid token, as the header Authorization: Bearer TOKEN',
      );
    }
    const onlyReads = ['GET', 'HEAD'].includes(request.method)
      ? !READS_FOR_WRITERS.test(route)
      : POSTS_THAT_ONLY_READ.test(route);
    if (identity.access === 'read' && !onlyReads) {
      throw new RepriceError('forbidden', `The token "${identity.name}" is read-only`);
    }
    request.author = identity.name;
    request.access = identity.access;
  });
}

/** With no token to tell callers apart, any page in the user's browser could reach the loopback port. */
function refuseWebPages({ hostname, host, headers: { origin } }: FastifyRequest): void {
  if (!isLoopback(hostname)) {
    throw new RepriceError(
      'forbidden',
      `Without tokens, this server answers only to localhost, not to the Host "${host}"`,
    );
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new RepriceError(
      'forbidden',
      `Without tokens, this server refuses pages from the Origin "${origin}"`,
    );
  }
}
