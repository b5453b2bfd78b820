import { createHash } from 'node:crypto';
import { unescape as unescapeUrl } from 'node:querystring';
import { Webhook } from 'standardwebhooks';
import { type Clock, SECOND } from '../clock.js';
import { messageOf, RepriceError } from '../errors.js';
import type { VersionedProjection } from './projection.js';

export interface WebhookOptions {
  url: string;
  /** `whsec_` and 24 to 64 bytes in base64. */
  secret: string;
}

/** Answers that may be about a price in the batch. Any other failure is the receiver's or its set-up's. */
const REFUSING_STATUSES = [400, 409, 413, 422, 500];
const SECRET = /^(whsec_)?[A-Za-z0-9+/]{32,86}={0,2}$/;

/** Posts `{ prices }`, signed as the Standard Webhooks specification says. No error quotes the URL or the secret. */
export function webhookProjection(options: WebhookOptions, clock: Clock): VersionedProjection {
  const signer = signerOf(options.secret);
  const { url, authorization } = addressOf(options.url);
  return {
    name: 'webhook',
    // Another receiver needs the whole catalogue. Another token for the same receiver does not.
    version: `1-${createHash('sha256').update(`${url.origin}${url.pathname}`).digest('hex').slice(0, 8)}`,
    batchSize: 1000,
    async handle(prices, { signal, batchId }) {
      const body = JSON.stringify({ prices });
      const now = clock.now();
      const headers = {
        'content-type': 'application/json',
        'webhook-id': batchId,
        'webhook-timestamp': String(Math.floor(now / SECOND)),
        'webhook-signature': signer.sign(batchId, new Date(now), body),
        ...(authorization && { authorization }),
      };
      const status = await post(url, { headers, body, signal });
      if (status >= 200 && status < 300) return;
      const reason = `The webhook answered ${status}`;
      throw REFUSING_STATUSES.includes(status) ? new Error(reason) : new RepriceError('unavailable', reason);
    },
  };
}

async function post(url: URL, request: RequestInit): Promise<number> {
  try {
    // A redirect would hand the prices to an address that nobody chose.
    const response = await fetch(url, { ...request, method: 'POST', redirect: 'manual' });
    // Reading to the end frees the connection for the next batch.
    await response.body?.pipeTo(new WritableStream());
    return response.status;
  } catch (error) {
    const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
    throw new RepriceError(
      'unavailable',
      `No answer from the webhook: ${cause?.code ?? messageOf(cause ?? error)}`,
    );
  }
}

function signerOf(secret: string): Webhook {
  const advice =
    '--webhook-secret must be whsec_ and 24 to 64 bytes in base64: whsec_$(openssl rand -base64 32)';
  try {
    if (SECRET.test(secret)) return new Webhook(secret);
  } catch {
    // The library found its length or padding wrong.
  }
  throw new RepriceError('cannot_start', advice);
}

/** Credentials move from the URL to a header. */
function addressOf(text: string): { url: URL; authorization?: string } {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new RepriceError('cannot_start', '--webhook must be a URL that starts with http:// or https://');
  }
  const url = new URL(text);
  if (url.username === '' && url.password === '') return { url };
  const credentials = unescapeUrl(`${url.username}:${url.password}`);
  url.username = '';
  url.password = '';
  return { url, authorization: `Basic ${Buffer.from(credentials).toString('base64')}` };
}
