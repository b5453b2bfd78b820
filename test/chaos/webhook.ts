import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Target } from '../promises/target.js';

/** A receiver on the loopback address, and the flags that make Reprice publish to it. */
export async function startWebhook(target: Target): Promise<{ flags: string[]; stop(): Promise<unknown> }> {
  const server = createServer((request, reply) => {
    json(request).then(
      (body: any) => {
        target.take(body.prices);
        reply.end();
      },
      // Its sender was killed midway.
      () => reply.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    flags: ['--webhook', url, '--webhook-secret', `whsec_${randomBytes(32).toString('base64')}`],
    stop() {
      server.closeAllConnections();
      return once(server.close(), 'close');
    },
  };
}
