import { createHmac } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Test } from 'tap';
import type { ChangedPrice } from '../../schemas/projection.js';
import { Copy } from './copy.js';

export interface Post {
  url?: string;
  headers: IncomingHttpHeaders;
  body: string;
  prices: ChangedPrice[];
}

/** Worked out from the Standard Webhooks specification, without the library that signs. */
export function signatureOf({ headers, body }: Post, secret: string) {
  const key = Buffer.from(secret.slice('whsec_'.length), 'base64');
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  return `v1,${createHmac('sha256', key).update(signed).digest('base64')}`;
}

/** Stores the posts that `answer` gives a 204. */
export async function startReceiver(t: Test) {
  const events = new EventEmitter();
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const post = { url: request.url, headers: request.headers, body, prices: JSON.parse(body).prices };
    receiver.posts.push(post);
    const status = await receiver.answer(post);
    if (status === 204) receiver.copy.store(post.prices);
    response.writeHead(status, { location: '/elsewhere' }).end();
    events.emit('answered');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  const receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/prices`,
    posts: [] as Post[],
    copy: new Copy(),
    answer: (_post: Post): number | Promise<number> => 204,
    async until(holds: () => boolean) {
      while (!holds()) await once(events, 'answered');
    },
  };
  return receiver;
}
