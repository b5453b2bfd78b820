import { grown } from './folded-terms.js';

/* A match is a scope's number and the category depth at which it matches, in one integer. */

/** Deeper than any category path can be. */
export const MAX_DEPTH: number = 255;

export function matchOf(scope: number, depth: number): number {
  return (scope << 8) | depth;
}

export function scopeOfMatch(match: number): number {
  return match >> 8;
}

export function depthOfMatch(match: number): number {
  return match & 255;
}

/** A growing list of rows, each with an integer. A row is a slot, counted from the start of its slice. */
export class RowList {
  rows: Int32Array = new Int32Array(4096);
  values: Int32Array = new Int32Array(4096);
  length = 0;

  reserve(more: number): void {
    this.rows = grown(this.rows, this.length + more);
    this.values = grown(this.values, this.length + more);
  }

  push(row: number, value: number): void {
    if (this.length === this.rows.length) this.reserve(1);
    this.rows[this.length] = row;
    this.values[this.length++] = value;
  }
}
