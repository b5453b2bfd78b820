import type { TermTable } from './columns.js';
import { BlockScan, liveSlots, type ScannedBlock } from './scopes/block-scan.js';
import type { Candidate } from './scopes/candidates.js';
import { ScopeIndex } from './scopes/scope-index.js';
import type { TermKey } from './scopes/scope-test.js';
import type { Selector } from './selector.js';

export type Coverage = 'none' | 'all' | 'some';

/** What a channel's scopes that name no SKU come to. */
interface ChannelCoverage {
  coverage: Coverage;
  /** The scopes that match all of the channel but some SKUs. */
  allButSkus: number[];
}

/** Finds the prices that any of some selectors matches. */
export class Matcher {
  private readonly index: ScopeIndex;
  private readonly channels = new Map<string, ChannelCoverage>();

  constructor(selectors: readonly Selector[], terms: TermTable) {
    this.index = new ScopeIndex(selectors, terms, oneCertainMatch);
  }

  /** How much of a block matches, as far as its channel and vBucket tell. */
  coverage(channel: string, vBucket: number): Coverage {
    const { coverage, allButSkus } = this.channels.get(channel) ?? this.learnChannel(channel);
    if (coverage === 'all' || (coverage === 'some' && allButSkus.length === 0)) return coverage;
    const named = this.index.namedSkus(channel, vBucket);
    if (coverage === 'none') return named.some(({ excepted }) => !excepted) ? 'some' : 'none';
    const naming = new Set(named.map(({ scope }) => scope));
    return allButSkus.some((scope) => !naming.has(scope)) ? 'all' : 'some';
  }

  needsSkus(channel: string, vBucket: number): boolean {
    return this.coverage(channel, vBucket) === 'some' && this.index.namedSkus(channel, vBucket).length > 0;
  }

  /** The live slots that match, in order. */
  slots(block: ScannedBlock): number[] {
    const coverage = this.coverage(block.channel, block.vBucket);
    if (coverage === 'none') return [];
    return coverage === 'all'
      ? liveSlots(block.attributes)
      : new BlockScan(this.index, block).matchingSlots();
  }

  /** The key under which any of `anchorTerms` makes a price match, in a channel that is covered at all. */
  get soleKey(): TermKey | undefined {
    const { tests } = this.index;
    const anchor = tests.length === 1 && !tests[0].isCompound ? tests[0].anchor : undefined;
    return anchor === 'sku' ? undefined : anchor;
  }

  /** The term ids, of those in the table now, of which every matching price carries at least one. */
  anchorTerms(): Set<number> | undefined {
    const { tests, terms } = this.index;
    const names = new Set<number>();
    const paths = new Set<number>();
    for (const test of tests) {
      const key = (['brand', 'category', 'tag'] satisfies TermKey[]).find((termKey) => test[termKey]);
      if (!key) return undefined;
      for (const code of test[key]?.list ?? []) (key === 'category' ? paths : names).add(code);
    }
    const anchors = new Set<number>();
    const isPath = (code: number): boolean => paths.has(code);
    for (let term = 1; term < terms.table.size; term++) {
      if (names.size > 0 && names.has(terms.code(term))) anchors.add(term);
      else if (paths.size > 0 && terms.lineage(term).some(isPath)) anchors.add(term);
    }
    return anchors;
  }

  private learnChannel(channel: string): ChannelCoverage {
    const learnt: ChannelCoverage = { coverage: 'none', allButSkus: [] };
    for (const [scope, test] of this.index.tests.entries()) {
      if (test.sku || !test.allowsChannel(channel)) continue;
      learnt.coverage = test.anchor || test.isCompound ? 'some' : 'all';
      if (learnt.coverage === 'all') break;
      if (!test.anchor && !test.exceptsTerms) learnt.allButSkus.push(scope);
    }
    this.channels.set(channel, learnt);
    return learnt;
  }
}

function oneCertainMatch(candidates: Candidate[]): Candidate[] {
  const certain = candidates.find(({ test }) => !test.isCompound);
  return certain ? [certain] : candidates;
}
