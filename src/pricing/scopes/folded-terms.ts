import type { TermTable } from '../columns.js';
import { categoryLineage, fold } from '../fold.js';

const BY_TABLE = new WeakMap<TermTable, FoldedTerms>();

/** A longer copy of the array, unless it already has `length` entries. */
export function grown(array: Int32Array, length: number): Int32Array {
  if (array.length >= length) return array;
  const longer = new Int32Array(Math.max(length, Math.ceil(array.length * 1.5)));
  longer.set(array);
  return longer;
}

/**
 * Gives each folded text a number, its code, so that scopes and prices compare as integers. Codes start
 * at 1. A term is folded once, when it is first asked for.
 */
export class FoldedTerms {
  private readonly codes = new Map<string, number>();
  private codeByTerm: Int32Array = new Int32Array(1);
  private readonly lineageByTerm: (readonly number[] | undefined)[] = [];

  private constructor(readonly table: TermTable) {}

  static of(table: TermTable): FoldedTerms {
    const folded = BY_TABLE.get(table) ?? new FoldedTerms(table);
    BY_TABLE.set(table, folded);
    return folded;
  }

  codeOfText(folded: string): number {
    const code = this.codes.get(folded) ?? this.codes.size + 1;
    if (code > this.codes.size) this.codes.set(folded, code);
    return code;
  }

  /** The code of a brand or a tag, and 0 for none. */
  code(term: number): number {
    const code = term < this.codeByTerm.length ? this.codeByTerm[term] : 0;
    return code !== 0 || term === 0 ? code : this.learnCode(term);
  }

  /** The codes of a category's ancestors and of itself, shallowest first. */
  lineage(term: number): readonly number[] {
    return (term < this.lineageByTerm.length && this.lineageByTerm[term]) || this.learnLineage(term);
  }

  private learnCode(term: number): number {
    this.codeByTerm = grown(this.codeByTerm, term + 1);
    this.codeByTerm[term] = this.codeOfText(fold(this.table.text(term)));
    return this.codeByTerm[term];
  }

  private learnLineage(term: number): readonly number[] {
    const lineage = categoryLineage(this.table.text(term)).map((path) => this.codeOfText(path));
    // Filling the gap keeps the array dense, and so quick to read.
    while (this.lineageByTerm.length < term) this.lineageByTerm.push(undefined);
    this.lineageByTerm[term] = lineage;
    return lineage;
  }
}
