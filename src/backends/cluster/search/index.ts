import { randomBytes } from 'node:crypto';
import type { Client, estypes } from '@elastic/elasticsearch';
import type { IndexGeneration, RebuildableIndex } from '../../../catalog/rebuildable-index.js';
import type { BlockRef, IndexUpdate, Selector } from '../../../catalog/types.js';
import { RepriceError } from '../../../errors.js';
import type { Counts, Page } from '../../../ports.js';
import { runsOf } from '../batches.js';
import type { ClusterConfig } from '../config.js';
import { unavailable } from '../connection.js';
import { type Aggregate, type Aggregates, countPrices, findBlocks } from './aggregations.js';
import { sendBulk } from './bulk.js';
import { SEARCH_SERVER, statusOf, translateSearchError } from './client.js';
import { countDifferences, type ReadDigests } from './differences.js';
import { MAPPINGS, writesOf } from './documents.js';

const CHARACTERS_PER_BULK = 2_000_000;
const BULKS_IN_FLIGHT = 3;
const NOT_FOUND = 404;

/**
 * The index on Elasticsearch or OpenSearch. A generation is an index of theirs that has the write
 * alias from its creation, and the read alias once it is complete.
 */
export class SearchIndex implements RebuildableIndex {
  private readonly readAlias: string;
  private readonly writeAlias: string;

  constructor(
    private readonly client: Client,
    private readonly config: ClusterConfig,
  ) {
    this.readAlias = `${config.prefix}.index`;
    this.writeAlias = `${config.prefix}.index-writes`;
  }

  put(updates: readonly IndexUpdate[]): Promise<void> {
    // The senders share one generator, so that only the bulks under way are ever in memory.
    const bulks = runsOf(writesOf(updates), CHARACTERS_PER_BULK, (write) => write.length);
    const sendBulks = async (): Promise<void> => {
      for (const bulk of bulks) await sendBulk(this.client, this.writeAlias, bulk);
    };
    return this.call(async () => {
      await Promise.all(Array.from({ length: BULKS_IN_FLIGHT }, sendBulks));
    });
  }

  refresh(): Promise<void> {
    return this.call(() => this.refreshAll(this.writeAlias));
  }

  count(selectors: readonly Selector[]): Promise<Counts> {
    return this.call(() => countPrices(this.aggregate, selectors));
  }

  findBlocks(selectors: readonly Selector[], pages: readonly Page[]): Promise<BlockRef[]> {
    return this.call(() => findBlocks(this.aggregate, selectors, pages));
  }

  differences(updates: readonly IndexUpdate[]): Promise<number[]> {
    return this.call(() => countDifferences(this.aggregate, this.readDigests, updates));
  }

  generation(): Promise<IndexGeneration | undefined> {
    return this.call(async () => {
      const indices = await this.client.indices.getAlias({
        index: this.writeAlias,
        ignore_unavailable: true,
      });
      const [found] = Object.entries(indices);
      return found && { name: found[0], complete: this.readAlias in found[1].aliases };
    });
  }

  replace(name: string | undefined): Promise<void> {
    return this.call(async () => {
      if (name) await this.client.indices.delete({ index: name, ignore_unavailable: true });
      try {
        await this.client.indices.create({
          index: `${this.readAlias}.${randomBytes(6).toString('hex')}`,
          // An alias has one write index at most, so of two creations at once only one succeeds.
          aliases: { [this.writeAlias]: { is_write_index: true } },
          mappings: MAPPINGS,
          settings: {
            number_of_shards: this.config.elasticsearchShards,
            auto_expand_replicas: '0-1',
            // Whoever needs an up-to-date answer refreshes first.
            refresh_interval: '30s',
          },
        });
      } catch (error) {
        const current = await this.generation();
        if (!current || current.name === name) throw error;
      }
    });
  }

  markComplete(name: string): Promise<void> {
    return this.call(async () => {
      try {
        await this.refreshAll(name);
        await this.client.indices.putAlias({ index: name, name: this.readAlias, is_write_index: false });
      } catch (error) {
        if (statusOf(error) !== NOT_FOUND) throw error;
        throw new RepriceError('conflict', `The index ${name} was dropped before it was complete.`);
      }
    });
  }

  private readonly aggregate: Aggregate = async (query, aggs) => {
    const reply = await this.client.search<never, Aggregates>({
      index: this.readAlias,
      allow_partial_search_results: false,
      size: 0,
      track_total_hits: false,
      query,
      aggs,
    });
    if (reply.timed_out) throw unavailable(SEARCH_SERVER, 'a search timed out');
    requireEveryShard(reply._shards);
    return reply.aggregations ?? {};
  };

  private readonly readDigests: ReadDigests = async (ids) => {
    const { docs } = await this.client.mget({
      index: this.readAlias,
      ids,
      stored_fields: 'digest',
      realtime: false,
    });
    return docs.map((found) => {
      if ('error' in found) throw unavailable(SEARCH_SERVER, `a read failed: ${found.error.reason}`);
      return found.fields?.digest?.[0];
    });
  };

  private async refreshAll(index: string): Promise<void> {
    const { _shards: shards } = await this.client.indices.refresh({ index });
    // Copies that are not assigned count neither as failed nor as successful, and refresh as they start.
    if (shards?.failed !== 0 || shards.successful === 0)
      throw unavailable(SEARCH_SERVER, 'a shard did not refresh');
  }

  private async call<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (statusOf(error) !== NOT_FOUND) throw translateSearchError(error);
      throw new RepriceError(
        'unavailable',
        `The index ${this.readAlias} is missing or incomplete. Unless a rebuild is under way, run \`reprice setup\`.`,
      );
    }
  }
}

function requireEveryShard({ total, successful }: estypes.ShardStatistics): void {
  if (total === 0 || successful < total)
    throw unavailable(SEARCH_SERVER, `${successful} of ${total} shards answered`);
}
