import type { Setting } from '../../schemas/setting.js';
import type { BlockRef } from '../catalog/types.js';
import { vBucketOf } from '../catalog/vbucket.js';
import { groupBy } from '../collections.js';
import type { Engine } from '../engine.js';
import { Matcher } from '../pricing/match.js';
import { Rule } from '../pricing/rule.js';
import { BlockScan, type ScannedBlock } from '../pricing/scopes/block-scan.js';
import { ScopeIndex } from '../pricing/scopes/scope-index.js';
import { fewSkusOf, type Selector, selectsByTerm } from '../pricing/selector.js';
import { selectorsOf } from '../rulebook/revision-selectors.js';

/** Enough blocks to judge the rest by. */
const TELLING_BLOCKS = 16;

/** The prices that some settings match. It remembers which of the settings have matched one. */
export class ChangeScope {
  /** A few selectors that cover the settings' scopes, for the index. */
  readonly selectors: Selector[];
  readonly #engine: Engine;
  readonly #matcher: Matcher;
  /** Settings with the same scope are looked for once. */
  readonly #groups: Setting[][];
  readonly #index: ScopeIndex;
  readonly #hasMatched: Uint8Array;
  /** Then the index, which may read the blocks itself, costs more than it saves. */
  #isInMostBlocks = false;

  constructor(engine: Engine, settings: Setting[]) {
    const { terms } = engine.catalog;
    this.#engine = engine;
    this.selectors = selectorsOf({ put: settings, replaced: [] });
    this.#matcher = new Matcher(this.selectors, terms);
    this.#groups = [...groupBy(settings, ({ scope }) => JSON.stringify(scope)).values()];
    const exact = this.#groups.map(([setting]) => Rule.of(setting).selector);
    this.#index = new ScopeIndex(exact, terms, (candidates) => candidates);
    this.#hasMatched = new Uint8Array(exact.length);
  }

  /** Whether only the index, or the blocks themselves, can tell which blocks hold its prices. */
  get needsIndex(): boolean {
    return this.selectors.some(selectsByTerm);
  }

  unmatched(): Setting[] {
    return this.#groups.filter((_, scope) => this.#hasMatched[scope] === 0).flat();
  }

  /** The blocks that may hold its prices. */
  async blocksIn(vBuckets: readonly number[], channels: readonly string[]): Promise<BlockRef[]> {
    const skus = fewSkusOf(this.selectors);
    const named = skus && new Set(channels.flatMap((channel) => skus.map((sku) => vBucketOf(channel, sku))));
    const pages = vBuckets
      .filter((vBucket) => named?.has(vBucket) ?? true)
      .map((vBucket) => ({
        vBucket,
        channels: channels.filter((channel) => this.#matcher.coverage(channel, vBucket) !== 'none'),
      }))
      .filter((page) => page.channels.length > 0);
    const all = pages.flatMap((page) => page.channels.map((channel) => ({ channel, vBucket: page.vBucket })));
    if (!this.needsIndex || this.#isInMostBlocks || all.length === 0) return all;
    const found = await this.#engine.index.findBlocks(this.selectors, pages);
    this.#isInMostBlocks = all.length >= TELLING_BLOCKS && found.length > all.length / 2;
    return found;
  }

  /** The block's live slots that any of the settings matches. It needs the SKUs that any of them names. */
  slots(block: ScannedBlock): number[] {
    return new BlockScan(this.#index, block).matchingSlots(this.#hasMatched);
  }
}
