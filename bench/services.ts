import { type Services, startServices } from '../test/support/services/index.js';
import type { Processes } from './usage.js';

/** OpenSearch for every cluster row, since the Elasticsearch that can be downloaded lacks `_update_by_query`. */
export async function withServices(
  work: (services: Services, processes: Processes) => Promise<void>,
): Promise<void> {
  const services = await startServices({
    search: { engine: 'opensearch', heapMegabytes: 2048 },
    couchbase: { heapMegabytes: 6144 },
  });
  try {
    await work(services, {
      couchbase: services.couchbase.pid,
      search: services.search.pid,
      kafka: services.kafka.pid,
    });
  } finally {
    await services.stop();
  }
}

export const TEST_SERVER_NOTE = 'Couchbase is its test server, CouchbaseMock: in memory, without durability';
