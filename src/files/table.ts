import { fold } from '../pricing/fold.js';
import { shown } from '../rulebook/fields.js';
import { RowFault } from './fields.js';

/** Only a workbook has cells that are numbers already. */
export type Cell = string | number;

/** A run of a table's rows. Rows are numbered as a spreadsheet shows them. */
export interface Rows {
  first: number;
  cells: Cell[][];
}

export interface Table {
  /** The cells of a CSV file's header, blank ones at its end included. */
  writtenWidth?: number;
  headers: string[];
  /** Of a CSV file. */
  delimiter?: string;
  /** Of a workbook: the names of all its sheets. */
  sheets?: string[];
  /** What is under the header. */
  rows: AsyncIterable<Rows> | Iterable<Rows>;
}

/** Tells a table's header from the titles and notes above it. */
export type HeaderTest = (cells: string[]) => boolean;

/** How far down a header is looked for. */
export const HEADER_ROWS: number = 50;

const FLAGS = new Map([
  ...['true', 'yes', 'y', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'n', '0'].map((word) => [word, false] as const),
]);

export function textOf(cell: Cell): string {
  return typeof cell === 'string' ? cell : String(cell);
}

export function isBlank(cell: Cell | undefined): boolean {
  return cell === undefined || (typeof cell === 'string' && cell.trim() === '');
}

/** Headers match in any case and spacing. */
export function headerKey(header: string): string {
  return fold(header).replace(/[\s_\-.\p{Cf}]/gu, '');
}

/** A row as headers, without the unnamed columns at its end. */
export function headersOf(cells: Cell[]): string[] {
  return cells.slice(0, cells.findLastIndex((cell) => !isBlank(cell)) + 1).map((cell) => textOf(cell).trim());
}

/** Where no row passes for a header, the first of the fullest rows is shown to the user as one. */
export function likeliestHeader(rows: Cell[][]): { index: number; width: number } {
  const widths = rows.map((cells) => cells.filter((cell) => !isBlank(cell)).length);
  const width = Math.max(0, ...widths);
  return { index: Math.max(0, widths.indexOf(width)), width };
}

/**
 * The width that a file's first rows share, where all are padded with blank cells past the header's last.
 * One such row among others may be a value split in two, ahead of a blank last cell.
 */
export function paddedWidth(rows: Cell[][], { headers, writtenWidth = headers.length }: Table): number {
  const widths = rows.filter((cells) => !cells.every(isBlank)).map((cells) => cells.length);
  return widths.length > 1 && widths.every((width) => width === widths[0]) ? widths[0] : writtenWidth;
}

/** A CSV row with more or fewer cells than the header has had its values shifted or cut off. */
export function checkWidth(cells: Cell[], width: number, padded: number): void {
  if (cells.length === width) return;
  if (cells.length === padded && padded > width && cells.slice(width).every(isBlank)) return;
  const advice = cells.length > width ? ': put quotes around a value that holds the separator' : '';
  throw new RowFault(`the header has ${width} cells and the row has ${cells.length}${advice}`);
}

export function readFlag(field: string, cell: Cell): boolean {
  const flag = FLAGS.get(fold(textOf(cell)));
  if (flag === undefined) throw new RowFault(`${field} is true or false, not ${shown(cell)}`);
  return flag;
}
