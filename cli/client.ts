import { type ClientRequest, request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { List } from '../schemas/api.js';
import { messageOf, RepriceError } from '../src/errors.js';

type QueryValue = string | number | boolean;
export type Query = Record<string, QueryValue | readonly QueryValue[] | undefined>;

export interface Upload {
  contentType: string;
  stream: Readable;
}

export interface CallOptions {
  query?: Query;
  headers?: Record<string, string>;
  /** Sent as JSON. */
  body?: unknown;
  upload?: Upload;
}

/** The server's refusal, with its problem document. */
export class ApiError extends Error {
  readonly status: number;
  readonly problem: Record<string, unknown>;

  constructor(status: number, problem: Record<string, unknown>) {
    super(String(problem.detail ?? problem.title ?? `The server answered ${status}`));
    this.name = 'ApiError';
    this.status = status;
    this.problem = problem;
  }
}

/** A template tag that escapes each value as one segment: path`/v1/prices/${channel}/${sku}`. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

const PAGE_ITEMS = 1000;

/** Built on node:http, because `fetch` gives up on a reply after five minutes and an import may take longer. */
export class Client {
  readonly url: string;
  readonly #base: URL;
  readonly #token: string | undefined;

  constructor(url: string, token?: string) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new RepriceError(
        'invalid_request',
        'The server address must be a URL that starts with http:// or https://',
      );
    }
    this.#base = new URL(url);
    this.url = this.#base.origin + this.#base.pathname.replace(/\/$/, '');
    this.#token = token;
  }

  get<Reply>(route: string, query?: Query): Promise<Reply> {
    return this.call('GET', route, { query });
  }

  post<Reply>(route: string, body?: unknown, query?: Query): Promise<Reply> {
    return this.call('POST', route, { body, query });
  }

  put<Reply>(route: string, body: unknown, query?: Query): Promise<Reply> {
    return this.call('PUT', route, { body, query });
  }

  delete<Reply>(route: string, query?: Query): Promise<Reply> {
    return this.call('DELETE', route, { query });
  }

  /** Follows a list's cursor until `limit` items have come, or all. */
  async list<Item>(
    route: string,
    query: Query = {},
    limit: number = Number.POSITIVE_INFINITY,
  ): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const size = Math.min(PAGE_ITEMS, limit - items.length);
      const page = await this.get<List<Item>>(route, { ...query, cursor, limit: size });
      items.push(...page.items);
      cursor = page.next ?? undefined;
    } while (cursor !== undefined && items.length < limit);
    return items;
  }

  async call<Reply>(method: string, route: string, options: CallOptions = {}): Promise<Reply> {
    const reply = await text(await this.open(method, route, options));
    return reply === '' ? (undefined as Reply) : JSON.parse(reply);
  }

  /** The reply as a stream. Anything but a success is thrown as an ApiError. */
  async open(method: string, route: string, options: CallOptions = {}): Promise<IncomingMessage> {
    const request = this.#request(method, route, options);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request.on('response', resolve).on('error', (cause) => reject(this.#unreachable(cause)));
      if (!options.upload) {
        request.end(options.body === undefined ? undefined : JSON.stringify(options.body));
        return;
      }
      // The request is cut off rather than ended, so that the server never takes half a file for the whole.
      options.upload.stream.on('error', (error) => {
        reject(error);
        request.destroy();
      });
      request.on('close', () => options.upload?.stream.destroy());
      options.upload.stream.pipe(request);
    });
    const status = response.statusCode ?? 0;
    if (status >= 200 && status < 300) return response;
    const reply = await text(response);
    if (!request.writableEnded) request.destroy();
    const isJson = response.headers['content-type']?.includes('json');
    const detail = `${this.url} answered ${status} ${response.statusMessage}`;
    throw new ApiError(status, isJson ? JSON.parse(reply) : { detail });
  }

  #request(method: string, route: string, { query = {}, body, upload, headers }: CallOptions): ClientRequest {
    const search = new URLSearchParams();
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) search.append(name, String(value));
    }
    const contentType = upload?.contentType ?? (body === undefined ? undefined : 'application/json');
    return (this.#base.protocol === 'https:' ? httpsRequest : httpRequest)(this.#base, {
      method,
      path: this.url.slice(this.#base.origin.length) + route + (search.size > 0 ? `?${search}` : ''),
      headers: {
        ...(contentType && { 'content-type': contentType }),
        ...(this.#token && { authorization: `Bearer ${this.#token}` }),
        ...headers,
      },
    });
  }

  #unreachable(cause: NodeJS.ErrnoException): RepriceError {
    return new RepriceError('unavailable', `No answer from ${this.url}: ${messageOf(cause) || cause.code}`, {
      cause,
    });
  }
}
