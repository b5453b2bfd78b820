import { appendTo } from '../../append-to.js';
import type { TermTable } from '../columns.js';
import type { Selector } from '../selector.js';
import { type Candidate, CandidateLists, type Prune } from './candidates.js';
import { FoldedTerms } from './folded-terms.js';
import { ScopeTest, type TermKey } from './scope-test.js';
import { type NamedSku, SkuIndex } from './sku-index.js';
import { ChannelTable, SHARED, shelfOf, type TableSpace, TermIndex } from './term-index.js';

/** 64 MB. Past it the channels' tables are dropped, and filled in again as they are needed. */
const MAX_INTS = 16_000_000;

/** The scopes that can match in one channel. */
export interface ChannelScopes extends Record<TermKey, ChannelTable | undefined> {
  lists: CandidateLists;
  /** The scopes that match every price of the channel. */
  universal: number[];
  /** The list of those that match every price but their exceptions. */
  withExceptions: number;
}

/** Scopes, each filed under its most selective key, so that a price meets only those that may match it. */
export class ScopeIndex {
  readonly terms: FoldedTerms;
  readonly tests: readonly ScopeTest[];
  private readonly unanchored = new Map<string, number[]>();
  private readonly bySku = new SkuIndex();
  private readonly byTerm: Record<TermKey, TermIndex>;
  private cache: ChannelCache;

  constructor(
    selectors: readonly Selector[],
    table: TermTable,
    private readonly prune: Prune,
  ) {
    this.terms = FoldedTerms.of(table);
    this.tests = selectors.map((selector) => ScopeTest.of(selector, this.terms));
    this.byTerm = forEachTermKey((key) => new TermIndex(key, this.tests, this.terms));
    this.cache = emptyCache(prune);
    this.tests.forEach((test, scope) => {
      if (test.except?.sku) this.bySku.add(test.except.sku.list, scope, true);
      if (test.sku) this.bySku.add(test.sku.list, scope, false);
      if (test.anchor === undefined) appendTo(this.unanchored, shelfOf(test), scope);
      else if (test.anchor !== 'sku') this.byTerm[test.anchor].add(scope);
    });
  }

  /** The SKUs of this block that a scope for its channel names, whether or not the block has them. */
  namedSkus(channel: string, vBucket: number): NamedSku[] {
    return this.bySku
      .inBlock(channel, vBucket)
      .filter(({ scope }) => this.tests[scope].allowsChannel(channel));
  }

  inChannel(channel: string): ChannelScopes {
    if (this.cache.tableInts + this.cache.lists.length > MAX_INTS) this.cache = emptyCache(this.prune);
    return this.cache.channels.get(channel) ?? this.learnChannel(channel);
  }

  private learnChannel(channel: string): ChannelScopes {
    const { cache } = this;
    const candidates = this.prune(
      [SHARED, channel]
        .flatMap((shelf) => this.unanchored.get(shelf) ?? [])
        .filter((scope) => this.tests[scope].allowsChannel(channel))
        .map((scope): Candidate => ({ scope, test: this.tests[scope] })),
    );
    const scopes: ChannelScopes = {
      lists: cache.lists,
      universal: candidates.filter(({ test }) => !test.isCompound).map(({ scope }) => scope),
      withExceptions: cache.lists.add(candidates.filter(({ test }) => test.isCompound)),
      ...forEachTermKey((key) => {
        const index = this.byTerm[key];
        return index.isEmpty ? undefined : new ChannelTable(channel, index, cache, cache.sharedLists[key]);
      }),
    };
    cache.channels.set(channel, scopes);
    return scopes;
  }
}

interface ChannelCache extends TableSpace {
  channels: Map<string, ChannelScopes>;
  sharedLists: Record<TermKey, Map<number, number>>;
}

function emptyCache(prune: Prune): ChannelCache {
  return {
    lists: new CandidateLists(prune),
    tableInts: 0,
    channels: new Map(),
    sharedLists: forEachTermKey(() => new Map()),
  };
}

function forEachTermKey<Value>(make: (key: TermKey) => Value): Record<TermKey, Value> {
  return { brand: make('brand'), category: make('category'), tag: make('tag') };
}
