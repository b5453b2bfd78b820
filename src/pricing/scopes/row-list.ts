import { grown } from './folded-terms.js';

/** Seldom outgrown, since V8 treats the columns as constants until they are first replaced. See `slice`. */
const USUAL_CAPACITY = 65_536;

/** A growing list of rows, each with an integer. A row is a slot, counted from the start of its slice. */
export class RowList {
  rows: Int32Array = new Int32Array(USUAL_CAPACITY);
  values: Int32Array = new Int32Array(USUAL_CAPACITY);
  length = 0;

  reserve(more: number): void {
    if (this.length + more <= this.rows.length) return;
    this.rows = grown(this.rows, this.length + more);
    this.values = grown(this.values, this.length + more);
  }

  push(row: number, value: number): void {
    if (this.length === this.rows.length) this.reserve(1);
    this.rows[this.length] = row;
    this.values[this.length++] = value;
  }
}

/** What the thread's latest scan has found. */
export const found: Readonly<Record<'hits' | 'compounds' | 'matches', RowList>> = {
  /** The rows that have a list of candidates, with the list. */
  hits: new RowList(),
  /** The rows that have compound candidates, with their offset. */
  compounds: new RowList(),
  /** The rows and the scopes that match them, in no order. A pair may repeat, and a row may be removed. */
  matches: new RowList(),
};
