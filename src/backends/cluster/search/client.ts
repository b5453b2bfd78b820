import { readFileSync } from 'node:fs';
import { Client, type ClientOptions, errors, Transport } from '@elastic/elasticsearch';
import { type ClusterConfig, commaSeparated } from '../config.js';
import { unavailable } from '../connection.js';

export const SEARCH_SERVER: string = 'Elasticsearch';

/** Plain JSON and no check of the product's name, so that OpenSearch can answer too. */
class PlainTransport extends Transport {
  constructor(options: ConstructorParameters<typeof Transport>[0]) {
    super({ ...options, productCheck: undefined, vendoredHeaders: undefined });
  }
}

export function createSearchClient(config: ClusterConfig): Client {
  const nodes = commaSeparated(config.elasticsearchUrl);
  return new Client({
    nodes,
    auth: credentialsOf(config),
    tls: config.elasticsearchCaFile ? { ca: readFileSync(config.elasticsearchCaFile) } : undefined,
    requestTimeout: config.elasticsearchTimeout * 1000,
    // Every request may be sent twice. One more try than there are other nodes covers a stale socket.
    maxRetries: nodes.length,
    Transport: PlainTransport,
  });
}

function credentialsOf(config: ClusterConfig): ClientOptions['auth'] {
  const { elasticsearchApiKey: apiKey, elasticsearchUsername: username, elasticsearchPassword } = config;
  if (apiKey) return { apiKey };
  return username ? { username, password: elasticsearchPassword ?? '' } : undefined;
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof errors.ResponseError ? error.statusCode : undefined;
}

/** Only a request that is wrong in itself would fail again once the server and its set-up are mended. */
export function isRequestsFault(status: number | undefined, errorType?: string): boolean {
  return (status === 400 && errorType !== 'index_closed_exception') || status === 413;
}

/** The client's own errors are never passed on: they hold the whole request. */
export function translateSearchError(error: unknown): unknown {
  if (!(error instanceof errors.ElasticsearchClientError)) return error;
  const reason = error.message.replace(/\s+/g, ' ').slice(0, 500) || error.name;
  return error instanceof errors.ResponseError && isRequestsFault(error.statusCode, error.body?.error?.type)
    ? new Error(`${SEARCH_SERVER} refused a request: ${reason}`)
    : unavailable(SEARCH_SERVER, reason);
}
