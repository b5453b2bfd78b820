import { appendTo } from '../../append-to.js';
import { type CandidateLists, EMPTY_LIST } from './candidates.js';
import { type FoldedTerms, grown } from './folded-terms.js';
import type { ScopeTest, TermKey } from './scope-test.js';

/** No channel is blank, so this can stand for scopes that name several channels or none. */
export const SHARED: string = '';

export function shelfOf(test: ScopeTest): string {
  return test.channel?.list.length === 1 ? test.channel.list[0] : SHARED;
}

const UNKNOWN = 0;
const UNNAMED = 1;

/** The scopes that are anchored on one of brand, category and tag, by the values that they name. */
export class TermIndex {
  private readonly shelves = new Map<string, Map<number, number[]>>();
  private readonly named = new Set<number>();
  /** Terms that some scope names are numbered as they are met, which keeps each channel's table short. */
  private rowByTerm: Int32Array = Int32Array.of(UNNAMED);
  private rows = UNNAMED + 1;

  constructor(
    private readonly key: TermKey,
    private readonly tests: readonly ScopeTest[],
    private readonly terms: FoldedTerms,
  ) {}

  get isEmpty(): boolean {
    return this.named.size === 0;
  }

  add(scope: number): void {
    const test = this.tests[scope];
    const shelf = this.shelves.get(shelfOf(test)) ?? new Map<number, number[]>();
    this.shelves.set(shelfOf(test), shelf);
    for (const code of test[this.key]?.list ?? []) {
      appendTo(shelf, code, scope);
      this.named.add(code);
    }
  }

  rowOf(term: number): number {
    const row = term < this.rowByTerm.length ? this.rowByTerm[term] : UNKNOWN;
    return row === UNKNOWN ? this.learnRow(term) : row;
  }

  /** The scopes on one shelf that name this term or, for a category, an ancestor of it. */
  scopesOn(shelfName: string, term: number): readonly number[] {
    const shelf = this.shelves.get(shelfName);
    if (!shelf) return [];
    if (this.key !== 'category') return shelf.get(this.terms.code(term)) ?? [];
    return [...new Set(this.terms.lineage(term).flatMap((code) => shelf.get(code) ?? []))];
  }

  listOf(scopes: readonly number[], term: number, lists: CandidateLists): number {
    return lists.add(
      scopes.map((scope) => {
        const test = this.tests[scope];
        return { scope, test, depth: this.key === 'category' ? test.depthOver(term) : 0 };
      }),
    );
  }

  allowing(channel: string, scopes: readonly number[]): number[] {
    return scopes.filter((scope) => this.tests[scope].allowsChannel(channel));
  }

  private learnRow(term: number): number {
    const codes = this.key === 'category' ? this.terms.lineage(term) : [this.terms.code(term)];
    this.rowByTerm = grown(this.rowByTerm, term + 1);
    this.rowByTerm[term] = codes.some((code) => this.named.has(code)) ? this.rows++ : UNNAMED;
    return this.rowByTerm[term];
  }
}

/** What the channels' tables share: their lists, and a count of the memory that they take. */
export interface TableSpace {
  lists: CandidateLists;
  tableInts: number;
}

/** One channel's list of candidates for each term, filled in as terms are met. */
export class ChannelTable {
  private listByRow: Int32Array = Int32Array.of(UNKNOWN, EMPTY_LIST);

  /** `sharedLists` holds, by row, the list that serves every channel with no scope of its own there. */
  constructor(
    private readonly channel: string,
    private readonly index: TermIndex,
    private readonly space: TableSpace,
    private readonly sharedLists: Map<number, number>,
  ) {}

  listOf(term: number): number {
    const row = this.index.rowOf(term);
    const list = row < this.listByRow.length ? this.listByRow[row] : UNKNOWN;
    return list === UNKNOWN ? this.learnList(term, row) : list;
  }

  private learnList(term: number, row: number): number {
    const { channel, index, space } = this;
    const shared = index.scopesOn(SHARED, term);
    const allowed = index.allowing(channel, shared);
    const own = index.allowing(channel, index.scopesOn(channel, term));
    const isShared = own.length === 0 && allowed.length === shared.length;
    const list =
      (isShared ? this.sharedLists.get(row) : undefined) ??
      index.listOf(allowed.concat(own), term, space.lists);
    if (isShared) this.sharedLists.set(row, list);

    const table = grown(this.listByRow, row + 1);
    space.tableInts += table.length - this.listByRow.length;
    table[row] = list;
    this.listByRow = table;
    return list;
  }
}
