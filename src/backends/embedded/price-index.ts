import { Catalog } from '../../catalog/catalog.js';
import type { StoredBlock } from '../../catalog/stored-block.js';
import type { BlockRef, IndexUpdate, Selector } from '../../catalog/types.js';
import { VBUCKETS, vBucketOf } from '../../catalog/vbucket.js';
import type { Counts, Page, PriceIndex, Store } from '../../ports.js';
import { Matcher } from '../../pricing/match.js';
import { fewSkusOf } from '../../pricing/selector.js';
import { Scratch } from '../../storage/allocator.js';
import type { Database } from './database.js';
import type { Statement } from './sqlite.js';
import { mayHaveAny, termFilterOf } from './term-filter.js';

interface Summary extends BlockRef {
  /** Prices that are not removed or, once the block has been read, that are selected. */
  prices: number;
  filterId: number;
}

interface Search {
  matcher: Matcher;
  anchorTerms: Set<number> | undefined;
  termsSize: number;
}

function summaryOf({
  channel,
  vBucket,
  seq,
  attributes,
}: IndexUpdate): BlockRef & { seq: number; live: number; filter: Buffer } {
  let live = 0;
  for (const currency of attributes.baseCurrency) if (currency !== 0) live++;
  return { channel, vBucket, seq, live, filter: termFilterOf(attributes) };
}

/**
 * Keeps a count and a filter of terms for each block. Whatever those cannot settle is answered from the
 * blocks themselves: a row for each price would make imports several times slower.
 */
export class SqliteIndex implements PriceIndex {
  readonly #database: Database;
  readonly #catalog: Catalog;
  readonly #memory: Scratch = new Scratch();
  /** A job asks about the same selectors for every batch of tasks. */
  readonly #searches: WeakMap<readonly Selector[], Search> = new WeakMap();
  readonly #summary: Statement<[string, number], [live: number, filterId: number, seq: number]>;
  readonly #summariesOf: Statement<[string], [vBucket: number, live: number, filterId: number]>;
  readonly #putSummary: Statement<[string, number, number, number, number | bigint]>;
  readonly #filter: Statement<[number], Buffer>;
  readonly #putFilter: Statement<[number | null, Buffer]>;

  constructor(database: Database, store: Store) {
    const { connection } = database;
    const rows = <Row>(sql: string): Statement<unknown[], Row> =>
      connection.prepare<unknown[], Row>(sql).raw();
    this.#database = database;
    this.#catalog = new Catalog(store);
    this.#summary = rows('SELECT live, filter_id, seq FROM block_counts WHERE channel = ? AND vbucket = ?');
    this.#summariesOf = rows('SELECT vbucket, live, filter_id FROM block_counts WHERE channel = ?');
    this.#putSummary = connection.prepare('REPLACE INTO block_counts VALUES (?, ?, ?, ?, ?)');
    this.#filter = connection
      .prepare<[number], Buffer>('SELECT bits FROM block_filters WHERE id = ?')
      .pluck();
    this.#putFilter = connection.prepare('REPLACE INTO block_filters VALUES (?, ?)');
  }

  async put(updates: readonly IndexUpdate[]): Promise<void> {
    const summaries = updates.map(summaryOf);
    await this.#database.write('ordered', () => {
      for (const { channel, vBucket, seq, live, filter } of summaries) {
        const [, filterId = null, storedSeq = 0] = this.#summary.get(channel, vBucket) ?? [];
        if (storedSeq > seq) continue;
        this.#putSummary.run(
          channel,
          vBucket,
          seq,
          live,
          this.#putFilter.run(filterId, filter).lastInsertRowid,
        );
      }
    });
  }

  /** A block whose summary is wrong counts as one. */
  differences(updates: readonly IndexUpdate[]): Promise<number[]> {
    return this.#database.read(() =>
      updates.map(summaryOf).map(({ channel, vBucket, live, filter }) => {
        const [storedLive = 0, filterId = 0] = this.#summary.get(channel, vBucket) ?? [];
        return storedLive === live && (live === 0 || this.#filter.get(filterId)?.equals(filter)) ? 0 : 1;
      }),
    );
  }

  /** Every `put` is visible once it has resolved. */
  async refresh(): Promise<void> {}

  async count(selectors: readonly Selector[]): Promise<Counts> {
    const counts: Counts = { byVBucket: new Array<number>(VBUCKETS).fill(0), byChannel: new Map() };
    const search = await this.#searchFor(selectors);
    const isNamed = (channel: string): boolean =>
      selectors.some((selector) => selector.channel?.includes(channel) ?? true);
    const channels = (await this.#catalog.channels.list()).filter(isNamed);
    const skus = fewSkusOf(selectors);
    const blocksOfSkus = (channel: string): Page[] =>
      [...new Set(skus?.map((sku) => vBucketOf(channel, sku)))].map((vBucket) => ({
        vBucket,
        channels: [channel],
      }));
    const readers = skus
      ? [(): Summary[] => this.#summariesIn(channels.flatMap(blocksOfSkus))]
      : channels.map(
          (channel) => (): Summary[] =>
            this.#summariesOf
              .all(channel)
              .map(([vBucket, prices, filterId]) => ({ channel, vBucket, prices, filterId })),
        );
    for (const readSummaries of readers) {
      for (const { channel, vBucket, prices } of await this.#select(search, readSummaries)) {
        counts.byVBucket[vBucket] += prices;
        counts.byChannel.set(channel, (counts.byChannel.get(channel) ?? 0) + prices);
      }
    }
    return counts;
  }

  async findBlocks(selectors: readonly Selector[], pages: readonly Page[]): Promise<BlockRef[]> {
    const selected = await this.#select(await this.#searchFor(selectors), () => this.#summariesIn(pages));
    return [
      ...new Map(
        selected.map(({ channel, vBucket }) => [`${vBucket}/${channel}`, { channel, vBucket }]),
      ).values(),
    ];
  }

  #summariesIn(pages: readonly Page[]): Summary[] {
    return pages.flatMap(({ vBucket, channels }) =>
      channels.map((channel) => {
        const [prices = 0, filterId = 0] = this.#summary.get(channel, vBucket) ?? [];
        return { channel, vBucket, prices, filterId };
      }),
    );
  }

  async #searchFor(selectors: readonly Selector[]): Promise<Search> {
    const { terms } = this.#catalog;
    await terms.load();
    let search = this.#searches.get(selectors);
    if (search?.termsSize !== terms.size) {
      const matcher = search?.matcher ?? new Matcher(selectors, terms);
      search = { matcher, anchorTerms: matcher.anchorTerms(), termsSize: terms.size };
      this.#searches.set(selectors, search);
    }
    return search;
  }

  /** The blocks that hold a selected price, each with how many. */
  async #select({ matcher, anchorTerms }: Search, readSummaries: () => Summary[]): Promise<Summary[]> {
    const whole: Summary[] = [];
    const partial: Summary[] = [];
    await this.#database.read(() => {
      for (const summary of readSummaries()) {
        const coverage = summary.prices === 0 ? 'none' : matcher.coverage(summary.channel, summary.vBucket);
        if (coverage === 'all') whole.push(summary);
        if (coverage !== 'some') continue;
        if (!anchorTerms || mayHaveAny(this.#filter.get(summary.filterId) as Buffer, anchorTerms))
          partial.push(summary);
      }
    });
    const needsSkus = (block: BlockRef): boolean => matcher.needsSkus(block.channel, block.vBucket);
    let next = 0;
    for await (const blocks of this.#catalog.scan(partial, (block) =>
      needsSkus(block) ? ['skus', 'attributes'] : ['attributes'],
    )) {
      for (const block of blocks) {
        const summary = partial[next++];
        summary.prices = this.#matches(matcher, block, needsSkus(block)) ?? summary.prices;
      }
    }
    return whole.concat(partial.filter(({ prices }) => prices > 0));
  }

  /** Undefined for a damaged block. It stays selected, so that its task fails and names it. */
  #matches(matcher: Matcher, block: StoredBlock, withSkus: boolean): number | undefined {
    const { channel, vBucket } = block;
    this.#memory.reset();
    try {
      const skus = withSkus ? block.skus(this.#memory) : undefined;
      return matcher.slots({ channel, vBucket, attributes: block.attributes(this.#memory), skus }).length;
    } catch {
      return undefined;
    }
  }
}
