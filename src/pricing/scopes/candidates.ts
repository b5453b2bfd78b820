import { grown } from './folded-terms.js';
import { found } from './row-list.js';
import type { ScopeTest } from './scope-test.js';

/** A scope that the prices with some term, or all of a channel's, may match. */
export interface Candidate {
  /** The scope's number: its position among those that were indexed. */
  scope: number;
  test: ScopeTest;
}

/** Leaves out the candidates that cannot matter beside the others. */
export type Prune = (candidates: Candidate[]) => Candidate[];

export const EMPTY_LIST: number = 1;

const { hits, compounds, matches } = found;

/**
 * Lists of candidates, packed in one array so that reading a price's lists touches little memory. A list
 * is known by a number. A positive one is the offset of a scope that is sure to match, which the rest of
 * the list follows, as such a number. A negative one is `~offset` of the compound scopes: the offset of
 * their end, then each scope with the code that it requires.
 */
export class CandidateLists {
  ints: Int32Array = new Int32Array(EMPTY_LIST + 1);
  length = EMPTY_LIST + 1;

  constructor(private readonly prune: Prune) {}

  add(candidates: Candidate[]): number {
    const kept = candidates.length > 1 ? this.prune(candidates) : candidates;
    this.ints = grown(this.ints, this.length + kept.length * 2 + 1);
    const compound = kept.filter(({ test }) => test.isCompound);
    let list = EMPTY_LIST;
    if (compound.length > 0) {
      list = ~this.length;
      this.ints[this.length] = this.length + compound.length * 2 + 1;
      this.length++;
      for (const { scope, test } of compound) this.addPair(scope, test.requiredCode);
    }
    for (const { scope, test } of kept) if (!test.isCompound) list = this.addPair(scope, list);
    return list;
  }

  /**
   * Takes the first scope off every list in `hits`, which then holds those that have more. A loop over each
   * list in turn would stall on its unpredictable length.
   */
  takeFirsts(): void {
    const { ints } = this;
    const { rows, values: lists, length } = hits;
    matches.reserve(length);
    compounds.reserve(length);
    const { rows: matchRows, values: scopes } = matches;
    let matched = matches.length;
    let kept = 0;
    for (let hit = 0; hit < length; hit++) {
      const row = rows[hit];
      const list = lists[hit];
      if (list < 0) {
        compounds.rows[compounds.length] = row;
        compounds.values[compounds.length++] = ~list;
        continue;
      }
      matchRows[matched] = row;
      scopes[matched++] = ints[list];
      const rest = ints[list + 1];
      rows[kept] = row;
      lists[kept] = rest;
      kept += Number(rest !== EMPTY_LIST);
    }
    matches.length = matched;
    hits.length = kept;
  }

  private addPair(first: number, second: number): number {
    this.ints[this.length++] = first;
    this.ints[this.length++] = second;
    return this.length - 2;
  }
}
