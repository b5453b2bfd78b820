import type { Revision } from '../../schemas/revision.js';
import type { TermTable } from '../pricing/columns.js';
import { Matcher } from '../pricing/match.js';
import type { Selector } from '../pricing/selector.js';
import { selectorsOf } from './revision-selectors.js';

/** Past these, finding the affected prices costs about as much as pricing them all. */
const MOST_REVISIONS = 128;
const MOST_SETTINGS = 1000;

/** What the latest revisions could move, back to the last one that was wide or that this process never read. */
export class RecentScopes {
  /** For each revision, oldest first. */
  readonly #selectors: readonly Selector[][];
  readonly #terms: TermTable;
  readonly #matchers: Map<number, Matcher> = new Map();

  constructor(terms: TermTable, selectors: readonly Selector[][] = []) {
    this.#terms = terms;
    this.#selectors = selectors;
  }

  after(revisions: readonly Revision[]): RecentScopes {
    let recent = [...this.#selectors];
    for (const revision of revisions) {
      const selectors =
        revision.put.length + revision.replaced.length > MOST_SETTINGS ? [{}] : selectorsOf(revision);
      if (selectors.some((selector) => Object.keys(selector).length === 0)) recent = [];
      else recent.push(selectors);
    }
    return new RecentScopes(this.#terms, recent.slice(-MOST_REVISIONS));
  }

  /** Matches at least the prices that the last `count` revisions could move. Undefined if that may be any. */
  ofLast(count: number): Matcher | undefined {
    if (count > this.#selectors.length) return undefined;
    // Blocks lag by many different counts, and a few matchers serve them all.
    const covered = count === 0 ? 0 : Math.min(2 ** Math.ceil(Math.log2(count)), this.#selectors.length);
    let matcher = this.#matchers.get(covered);
    if (!matcher) {
      matcher = new Matcher(this.#selectors.slice(this.#selectors.length - covered).flat(), this.#terms);
      this.#matchers.set(covered, matcher);
    }
    return matcher;
  }
}
