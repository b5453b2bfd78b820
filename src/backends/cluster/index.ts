import type { Client } from '@elastic/elasticsearch';
import type { Logger } from 'pino';
import type { RebuildableIndex } from '../../catalog/rebuildable-index.js';
import type { Backend } from '../../ports.js';
import type { ClusterConfig } from './config.js';
import type { Documents } from './couchbase/documents.js';
import type { KafkaBus } from './kafka/bus.js';

export interface ClusterBackend extends Backend {
  index: RebuildableIndex;
  bus: KafkaBus;
  /** The servers themselves, for the projections that write a document for each price. */
  couchbase: Documents;
  search: Client;
}

/** Loads the three clients. Each connects when it is first used, so no server has to be up yet. */
export async function openCluster(config: ClusterConfig, log: Logger): Promise<ClusterBackend> {
  const [{ Documents }, { CouchbaseStore }, { createSearchClient }, { SearchIndex }, { KafkaBus }] =
    await Promise.all([
      import('./couchbase/documents.js'),
      import('./couchbase/store.js'),
      import('./search/client.js'),
      import('./search/index.js'),
      import('./kafka/bus.js'),
    ]);
  const couchbase = new Documents(config);
  const search = createSearchClient(config);
  const bus = new KafkaBus(config, log);
  return {
    store: new CouchbaseStore(couchbase, config.prefix, log),
    index: new SearchIndex(search, config),
    bus,
    couchbase,
    search,
    close: async () => {
      // Handlers that are still running need the other two.
      await bus.close();
      await Promise.all([couchbase.close(), search.close()]);
    },
  };
}
