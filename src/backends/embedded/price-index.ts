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
import { countSelected, type TermQuery, termCountsOf } from './term-counts.js';

interface Summary extends BlockRef {
  /** Prices that are not removed or, once it has been searched, that are selected. */
  prices: number;
  termsId: number;
}

interface Search {
  matcher: Matcher;
  /** Undefined unless every selector names a term. */
  query: TermQuery | undefined;
  termsSize: number;
}

function summaryOf({
  channel,
  vBucket,
  seq,
  attributes,
}: IndexUpdate): BlockRef & { seq: number; live: number; termCounts: Buffer } {
  let live = 0;
  for (const currency of attributes.baseCurrency) if (currency !== 0) live++;
  return { channel, vBucket, seq, live, termCounts: termCountsOf(attributes) };
}

function termQueryOf(matcher: Matcher, termsSize: number): TermQuery | undefined {
  const anchors = matcher.anchorTerms();
  if (!anchors) return undefined;
  const isWanted = new Uint8Array(termsSize);
  for (const term of anchors) isWanted[term] = 1;
  return { isWanted, soleKey: matcher.soleKey };
}

/**
 * Keeps a count of prices for each block, and for each term in it. Whatever those cannot settle is answered
 * from the blocks themselves: a row for each price would make imports several times slower.
 */
export class SqliteIndex implements PriceIndex {
  readonly #database: Database;
  readonly #catalog: Catalog;
  readonly #memory: Scratch = new Scratch();
  /** A job asks about the same selectors for every batch of tasks. */
  readonly #searches: WeakMap<readonly Selector[], Search> = new WeakMap();
  readonly #summary: Statement<[string, number], [live: number, termsId: number, seq: number]>;
  readonly #summariesOf: Statement<[string], [vBucket: number, live: number, termsId: number]>;
  readonly #putSummary: Statement<[string, number, number, number, number | bigint]>;
  readonly #termCounts: Statement<[number], Buffer>;
  readonly #putTermCounts: Statement<[number | null, Buffer]>;

  constructor(database: Database, store: Store) {
    const { connection } = database;
    const rows = <Row>(sql: string): Statement<unknown[], Row> =>
      connection.prepare<unknown[], Row>(sql).raw();
    this.#database = database;
    this.#catalog = new Catalog(store);
    this.#summary = rows('SELECT live, terms_id, seq FROM block_counts WHERE channel = ? AND vbucket = ?');
    this.#summariesOf = rows('SELECT vbucket, live, terms_id FROM block_counts WHERE channel = ?');
    this.#putSummary = connection.prepare('REPLACE INTO block_counts VALUES (?, ?, ?, ?, ?)');
    this.#termCounts = connection
      .prepare<[number], Buffer>('SELECT counts FROM block_terms WHERE id = ?')
      .pluck();
    this.#putTermCounts = connection.prepare('REPLACE INTO block_terms VALUES (?, ?)');
  }

  async put(updates: readonly IndexUpdate[]): Promise<void> {
    const summaries = updates.map(summaryOf);
    await this.#database.write('ordered', () => {
      for (const { channel, vBucket, seq, live, termCounts } of summaries) {
        const [, termsId = null, storedSeq = 0] = this.#summary.get(channel, vBucket) ?? [];
        if (storedSeq > seq) continue;
        this.#putSummary.run(
          channel,
          vBucket,
          seq,
          live,
          this.#putTermCounts.run(termsId, termCounts).lastInsertRowid,
        );
      }
    });
  }

  /** A block whose summary is wrong counts as one. */
  differences(updates: readonly IndexUpdate[]): Promise<number[]> {
    return this.#database.read(() =>
      updates.map(summaryOf).map(({ channel, vBucket, live, termCounts }) => {
        const [storedLive = 0, termsId = 0] = this.#summary.get(channel, vBucket) ?? [];
        return storedLive === live && (live === 0 || this.#termCounts.get(termsId)?.equals(termCounts))
          ? 0
          : 1;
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
              .map(([vBucket, prices, termsId]) => ({ channel, vBucket, prices, termsId })),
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
    const search = await this.#searchFor(selectors);
    const covered = pages.map(({ vBucket, channels }) => ({
      vBucket,
      channels: channels.filter((channel) => search.matcher.coverage(channel, vBucket) !== 'none'),
    }));
    const selected = await this.#select(search, () => this.#summariesIn(covered));
    return [
      ...new Map(
        selected.map(({ channel, vBucket }) => [`${vBucket}/${channel}`, { channel, vBucket }]),
      ).values(),
    ];
  }

  #summariesIn(pages: readonly Page[]): Summary[] {
    return pages.flatMap(({ vBucket, channels }) =>
      channels.map((channel) => {
        const [prices = 0, termsId = 0] = this.#summary.get(channel, vBucket) ?? [];
        return { channel, vBucket, prices, termsId };
      }),
    );
  }

  async #searchFor(selectors: readonly Selector[]): Promise<Search> {
    const { terms } = this.#catalog;
    await terms.load();
    let search = this.#searches.get(selectors);
    if (search?.termsSize !== terms.size) {
      const matcher = search?.matcher ?? new Matcher(selectors, terms);
      search = { matcher, query: termQueryOf(matcher, terms.size), termsSize: terms.size };
      this.#searches.set(selectors, search);
    }
    return search;
  }

  /** The blocks that hold a selected price, each with how many. */
  async #select({ matcher, query }: Search, readSummaries: () => Summary[]): Promise<Summary[]> {
    const counted: Summary[] = [];
    const unsure: Summary[] = [];
    await this.#database.read(() => {
      for (const summary of readSummaries()) {
        const coverage = summary.prices === 0 ? 'none' : matcher.coverage(summary.channel, summary.vBucket);
        if (coverage === 'all') counted.push(summary);
        if (coverage !== 'some') continue;
        const prices = query && this.#countByTerms(summary, query);
        if (prices === undefined) unsure.push(summary);
        else if (prices > 0) counted.push({ ...summary, prices });
      }
    });
    const needsSkus = (block: BlockRef): boolean => matcher.needsSkus(block.channel, block.vBucket);
    let next = 0;
    for await (const blocks of this.#catalog.scan(unsure, (block) =>
      needsSkus(block) ? ['skus', 'attributes'] : ['attributes'],
    )) {
      for (const block of blocks) {
        const summary = unsure[next++];
        summary.prices = this.#matches(matcher, block, needsSkus(block)) ?? summary.prices;
      }
    }
    return counted.concat(unsure.filter(({ prices }) => prices > 0));
  }

  /** Damaged counts tell nothing, so the block is read. */
  #countByTerms({ termsId }: Summary, query: TermQuery): number | undefined {
    const stored = this.#termCounts.get(termsId) as Buffer;
    try {
      return countSelected(stored, query);
    } catch {
      return undefined;
    }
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
