import { appendTo } from '../../append-to.js';
import type { TermLists } from '../columns.js';
import { type CandidateLists, EMPTY_LIST } from './candidates.js';
import { type FoldedTerms, grown } from './folded-terms.js';
import { found, RowList } from './row-list.js';
import type { ScopeTest, TermKey } from './scope-test.js';

/** No channel is blank, so this can stand for scopes that name several channels or none. */
export const SHARED: string = '';

export function shelfOf(test: ScopeTest): string {
  return test.channel?.list.length === 1 ? test.channel.list[0] : SHARED;
}

const { hits } = found;
/** The terms that are being looked up, each with its row. */
const wanted = new RowList();
/** In place of a term's row: it belongs to the same row as the term before it. */
const SAME_ROW = -1;

const UNKNOWN = 0;
const UNNAMED = 1;
const NO_SCOPES: readonly number[] = [];

/** The scopes that are anchored on one of brand, category and tag, by the values that they name. */
export class TermIndex {
  private readonly shelves = new Map<string, Map<number, number[]>>();
  private readonly named = new Set<number>();
  /** Terms that some scope names are numbered as they are met, which keeps each channel's table short. */
  entryByTerm: Int32Array = Int32Array.of(UNNAMED);
  private entries = UNNAMED + 1;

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

  entryOf(term: number): number {
    const entry = term < this.entryByTerm.length ? this.entryByTerm[term] : UNKNOWN;
    return entry === UNKNOWN ? this.learnEntry(term) : entry;
  }

  /** The scopes on one shelf that name this term or, for a category, an ancestor of it. */
  scopesOn(shelfName: string, term: number): readonly number[] {
    const shelf = this.shelves.get(shelfName);
    if (!shelf) return NO_SCOPES;
    if (this.key !== 'category') return shelf.get(this.terms.code(term)) ?? NO_SCOPES;
    const lineage = this.terms.lineage(term);
    if (!lineage.some((code) => shelf.has(code))) return NO_SCOPES;
    return [...new Set(lineage.flatMap((code) => shelf.get(code) ?? []))];
  }

  listOf(scopes: readonly number[], lists: CandidateLists): number {
    return lists.add(scopes.map((scope) => ({ scope, test: this.tests[scope] })));
  }

  allowing(channel: string, scopes: readonly number[]): number[] {
    return scopes.filter((scope) => this.tests[scope].allowsChannel(channel));
  }

  areForAllChannels(scopes: readonly number[]): boolean {
    return scopes.every((scope) => !this.tests[scope].channel && !this.tests[scope].except?.channel);
  }

  private learnEntry(term: number): number {
    const codes = this.key === 'category' ? this.terms.lineage(term) : [this.terms.code(term)];
    this.entryByTerm = grown(this.entryByTerm, term + 1);
    this.entryByTerm[term] = codes.some((code) => this.named.has(code)) ? this.entries++ : UNNAMED;
    return this.entryByTerm[term];
  }
}

/** What the channels' tables share: their lists, and a count of the memory that they take. */
export interface TableSpace {
  lists: CandidateLists;
  tableInts: number;
}

/** One channel's list of candidates for each term, filled in as terms are met. */
export class ChannelTable {
  private listByEntry: Int32Array = Int32Array.of(UNKNOWN, EMPTY_LIST);

  /** `sharedLists` holds, by entry, the list that serves every channel with no scope of its own there. */
  constructor(
    private readonly channel: string,
    private readonly index: TermIndex,
    private readonly space: TableSpace,
    private readonly sharedLists: Map<number, number>,
  ) {}

  /** Adds to `hits` each slot whose one term has candidates. */
  findForEach(terms: Int32Array, from: number, to: number): void {
    want(terms.subarray(from, to));
    const { rows } = wanted;
    for (let row = 0; row < to - from; row++) rows[row] = row;
    this.findWanted();
  }

  /** Adds to `hits` each of the slots' terms that has candidates. */
  findForLists({ starts, ids }: TermLists, from: number, to: number): void {
    const first = starts[from];
    want(ids.subarray(first, starts[to]));
    const { rows, length } = wanted;
    rows.fill(SAME_ROW, 0, length);
    // A row without terms starts where the next one does, and is overwritten by it.
    for (let slot = from; slot < to; slot++) rows[starts[slot] - first] = slot - from;
    this.findWanted();
  }

  private findWanted(): void {
    hits.reserve(wanted.length);
    if (this.findKnown()) return;
    for (let at = 0; at < wanted.length; at++) {
      const term = wanted.values[at];
      const entry = this.index.entryOf(term);
      if (entry >= this.listByEntry.length || this.listByEntry[entry] === UNKNOWN)
        this.learnList(term, entry);
    }
    this.findKnown();
  }

  /**
   * False, with nothing added, if a term is new. Which terms have candidates, and which rows have terms, is
   * too random for the processor to predict, so neither is a branch.
   */
  private findKnown(): boolean {
    const { rows: termRows, values: terms, length: count } = wanted;
    const { rows, values: lists } = hits;
    const { entryByTerm } = this.index;
    const { listByEntry } = this;
    let { length } = hits;
    for (let at = 0, row = 0; at < count; at++) {
      const term = terms[at];
      if (term >= entryByTerm.length) return false;
      const entry = entryByTerm[term];
      if (entry >= listByEntry.length) return false;
      const list = listByEntry[entry];
      if (list === UNKNOWN) return false;
      const begun = termRows[at];
      row = begun + ((begun >> 31) & (row + 1));
      rows[length] = row;
      lists[length] = list;
      length += Number(list !== EMPTY_LIST);
    }
    hits.length = length;
    return true;
  }

  private learnList(term: number, entry: number): void {
    const { channel, index, space, sharedLists } = this;
    const own = index.scopesOn(channel, term);
    let list = own.length === 0 ? sharedLists.get(entry) : undefined;
    if (list === undefined) {
      const shared = index.scopesOn(SHARED, term);
      list = index.listOf(index.allowing(channel, shared.concat(own)), space.lists);
      if (own.length === 0 && index.areForAllChannels(shared)) sharedLists.set(entry, list);
    }

    const table = grown(this.listByEntry, entry + 1);
    space.tableInts += table.length - this.listByEntry.length;
    table[entry] = list;
    this.listByEntry = table;
  }
}

function want(terms: Int32Array): void {
  wanted.length = 0;
  wanted.reserve(terms.length + 1);
  wanted.values.set(terms);
  wanted.length = terms.length;
}
