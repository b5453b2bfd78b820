import { grown } from './folded-terms.js';
import { matchOf } from './matches.js';
import type { ScopeTest } from './scope-test.js';

/** A scope that the prices with some term, or all of a channel's, may match. */
export interface Candidate {
  /** The scope's number: its position among those that were indexed. */
  scope: number;
  test: ScopeTest;
  /** The category depth at which it matches, unless it is compound. */
  depth: number;
}

/** Leaves out the candidates that cannot matter beside the others. */
export type Prune = (candidates: Candidate[]) => Candidate[];

export const EMPTY_LIST: number = 1;

/**
 * Lists of candidates, packed in one array so that reading a price's lists touches little memory. A list
 * is known by its offset, which holds the offset of its end. Then comes each candidate's match, or for a
 * compound one two integers: `~match` and the code that it requires.
 */
export class CandidateLists {
  ints: Int32Array = Int32Array.of(0, EMPTY_LIST + 1);
  length = EMPTY_LIST + 1;

  constructor(private readonly prune: Prune) {}

  add(candidates: Candidate[]): number {
    if (candidates.length === 0) return EMPTY_LIST;
    const kept = candidates.length === 1 ? candidates : this.prune(candidates);
    const list = this.length++;
    this.ints = grown(this.ints, this.length + kept.length * 2);
    for (const { scope, test, depth } of kept) {
      const match = matchOf(scope, depth);
      this.ints[this.length++] = test.isCompound ? ~match : match;
      if (test.isCompound) this.ints[this.length++] = test.requiredCode;
    }
    this.ints[list] = this.length;
    return list;
  }
}
