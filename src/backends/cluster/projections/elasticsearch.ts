import type { estypes } from '@elastic/elasticsearch';
import type { ChangedPrice } from '../../../../schemas/projection.js';
import { priceKey } from '../../../catalog/vbucket.js';
import type { VersionedProjection } from '../../../projections/projection.js';
import { mapConcurrently, runsOf } from '../batches.js';
import type { ClusterConfig } from '../config.js';
import { sendBulk, versionedRemoval, versionedWrite } from '../search/bulk.js';
import { createSearchClient, translateSearchError } from '../search/client.js';

const CHARACTERS_PER_BULK = 2_000_000;
const BULKS_IN_FLIGHT = 4;

const KEYWORD: estypes.MappingProperty = { type: 'keyword' };
const AMOUNT: estypes.MappingProperty = { type: 'double' };

/** What a shop filters and sorts on. The other fields are only stored. */
const MAPPINGS: estypes.MappingTypeMapping = {
  dynamic: false,
  properties: {
    channel: KEYWORD,
    sku: KEYWORD,
    brand: KEYWORD,
    categories: KEYWORD,
    tags: KEYWORD,
    status: KEYWORD,
    currency: KEYWORD,
    price: AMOUNT,
    regularPrice: AMOUNT,
  },
};

function writeOf(price: ChangedPrice): string {
  const id = priceKey(price.channel, price.sku);
  return price.deleted ? versionedRemoval(id, price.seq) : versionedWrite(id, price.seq, price);
}

/** A document for each price, with `channel::sku` as its id and `seq` as its external version. */
export function createProjection(config: ClusterConfig): VersionedProjection {
  const client = createSearchClient(config);
  const alias = `${config.prefix}.prices`;
  const index = `${alias}.data`;
  const translated = (work: Promise<unknown>): Promise<unknown> =>
    work.catch((error: unknown) => {
      throw translateSearchError(error);
    });

  return {
    name: 'elasticsearch',
    version: '1',
    batchSize: 20_000,
    timeoutSeconds: 4 * config.elasticsearchTimeout,
    handle(prices) {
      const bulks = [...runsOf(prices.map(writeOf), CHARACTERS_PER_BULK, (write) => write.length)];
      return translated(mapConcurrently(bulks, BULKS_IN_FLIGHT, (bulk) => sendBulk(client, alias, bulk)));
    },
    async reset() {
      // A removal that is sent while the index is missing creates one under the alias's name.
      for (const name of [index, alias])
        await translated(client.indices.delete({ index: name, ignore_unavailable: true }));
      await translated(
        client.indices.create({
          index,
          aliases: { [alias]: {} },
          mappings: MAPPINGS,
          settings: {
            number_of_shards: config.elasticsearchShards,
            auto_expand_replicas: '0-1',
            // How long a removal's version is remembered, to refuse a late write. The default is a minute.
            gc_deletes: '1h',
          },
        }),
      );
    },
    close: () => client.close(),
  };
}
