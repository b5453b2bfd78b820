import { setTimeout as delay } from 'node:timers/promises';
import type { Client, Reply, Request } from '../promises/client.js';
import type { Random } from '../promises/random.js';
import type { Deployment } from './deployment.js';

const TIMEOUT = 15_000;

export function httpClient({ ports, publish }: Deployment, random: Random): Client {
  async function send({
    method,
    route,
    params = {},
    query = {},
    body,
    idempotencyKey,
  }: Request): Promise<Reply> {
    const port = random.pick(ports());
    if (port === 0) return 'unreachable';
    const path = route.replace(/:(\w+)/g, (_, name) => encodeURIComponent(params[name]));
    const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, `${value}`]));
    const headers = new Headers();
    if (body !== undefined) headers.set('content-type', 'application/json');
    if (idempotencyKey !== undefined) headers.set('idempotency-key', idempotencyKey);
    try {
      const reply = await fetch(`http://127.0.0.1:${port}${path}?${search}`, {
        method,
        headers,
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(TIMEOUT),
      });
      return { status: reply.status, body: await reply.json() };
    } catch (error: any) {
      return error.cause?.code === 'ECONNREFUSED' ? 'unreachable' : 'no reply';
    }
  }
  return { send, publish, now: Date.now, sleep: (milliseconds) => delay(milliseconds) };
}
