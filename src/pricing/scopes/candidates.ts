import { grown } from './folded-terms.js';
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
export const CANDIDATE_INTS: number = 2;

/**
 * Lists of candidates, packed in one array so that reading a price's lists touches little memory. A list
 * is known by its offset, which holds the offset of its end. Then come two integers for each candidate:
 * the scope's number, and its depth or, if it is compound, `~requiredCode`.
 */
export class CandidateLists {
  ints: Int32Array = Int32Array.of(0, EMPTY_LIST + 1);
  length = EMPTY_LIST + 1;

  constructor(private readonly prune: Prune) {}

  add(candidates: Candidate[]): number {
    if (candidates.length === 0) return EMPTY_LIST;
    const kept = candidates.length === 1 ? candidates : this.prune(candidates);
    const list = this.length++;
    this.ints = grown(this.ints, this.length + kept.length * CANDIDATE_INTS);
    for (const { scope, test, depth } of kept) {
      this.ints[this.length++] = scope;
      this.ints[this.length++] = test.isCompound ? ~test.requiredCode : depth;
    }
    this.ints[list] = this.length;
    return list;
  }
}
