import type { Outcome } from './history.js';

export interface Request {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** As the API declares it, such as `/v1/jobs/:id`. */
  route: string;
  params?: Record<string, string | number>;
  query?: Record<string, string | number | boolean>;
  body?: unknown;
  idempotencyKey?: string;
}

/** A reply, a connection that was refused, or one that broke or timed out. */
export type Reply = { status: number; body: any } | 'unreachable' | 'no reply';

/** How a workload reaches an installation, simulated or real. */
export interface Client {
  send(request: Request): Promise<Reply>;
  /** Writes to the price-change topic, as another system would. */
  publish?(key: string, value: string): Promise<void>;
  now(): number;
  sleep(milliseconds: number): Promise<void>;
}

export interface Answer {
  outcome: Outcome;
  status?: number;
  body?: any;
}

/** Sends a request, again while its outcome is in doubt, up to `tries` times. They count as one call. */
export async function call(client: Client, request: Request, tries = 1): Promise<Answer> {
  let inDoubt = false;
  for (let left = tries; left > 0; left--) {
    const reply = await client.send(request);
    if (typeof reply === 'object' && reply.status < 500) {
      return { ...reply, outcome: reply.status < 300 ? 'acknowledged' : inDoubt ? 'unknown' : 'refused' };
    }
    inDoubt ||= reply !== 'unreachable';
    if (left > 1) await client.sleep(300);
  }
  return { outcome: inDoubt ? 'unknown' : 'refused' };
}
