import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Test } from 'tap';

export interface SearchProxy {
  url: string;
  /** The body of every search. */
  searches: any[];
  /** Searches that have come and are not yet passed on. */
  held(): number;
  /** Holds back every search from now on, which keeps a job from ending. */
  hold(): void;
  /** Passes on those that are held, and goes on holding. */
  passHeld(): void;
  release(): void;
}

/** Stands between Reprice and the search server. */
export async function startSearchProxy(t: Test, target: string): Promise<SearchProxy> {
  const searches: any[] = [];
  const waiting: (() => void)[] = [];
  let holding = false;
  const server = createServer(async (incoming, outgoing) => {
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const { url = '', method, headers } = incoming;
    if (url.includes('/_search')) {
      searches.push(JSON.parse(body.toString()));
      if (holding) await new Promise<void>((resolve) => waiting.push(resolve));
    }
    const forwarded = request(new URL(url, target), { method, headers }, (reply) => {
      reply
        .on('error', () => outgoing.destroy())
        .pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    forwarded.on('error', () => outgoing.destroy()).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => server.close().closeAllConnections());

  const passHeld = () => {
    for (const pass of waiting.splice(0)) pass();
  };
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    searches,
    held: () => waiting.length,
    hold() {
      holding = true;
    },
    passHeld,
    release() {
      holding = false;
      passHeld();
    },
  };
}
