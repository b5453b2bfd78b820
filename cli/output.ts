import type { Command } from 'commander';
import { globalOptions } from './options.js';

export type Cell = string | number | boolean | null | undefined;

/** A control character in a SKU or a name would otherwise be obeyed by the terminal. */
function printable(line: string): string {
  return line.replace(/\p{Cc}/gu, '\uFFFD');
}

function joined(lines: string[]): string {
  return lines.map((line) => `${printable(line)}\n`).join('');
}

/** Results go to standard output. */
export function print(...lines: string[]): void {
  process.stdout.write(joined(lines));
}

/** Everything that is not a result goes to standard error. */
export function warn(...lines: string[]): void {
  process.stderr.write(joined(lines));
}

/** Prints `value` as JSON under `--json`, and otherwise the lines that describe it. */
export function report(command: Command, value: unknown, describe: () => string | string[]): void {
  if (globalOptions(command).json) process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
  else process.stdout.write(joined([describe()].flat()));
}

function cellText(cell: Cell): string {
  return typeof cell === 'number' ? formatCount(cell) : String(cell ?? '');
}

function align(rows: string[][], isNumeric: (column: number) => boolean): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column].length), 0),
  );
  const pad = (cell: string, column: number): string =>
    isNumeric(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}

/** A heading and a line for each item. A number is shown as a count, so pass ids and amounts as text. */
export function table<Item>(items: readonly Item[], columns: Record<string, (item: Item) => Cell>): string[] {
  const rows = items.map((item) => Object.values(columns).map((cellOf) => cellText(cellOf(item))));
  const isNumeric = Object.keys(columns).map((_, column) =>
    rows.every((row) => /^(-?[\d,.]+( ?\S{1,3})?)?$/.test(row[column])),
  );
  return align([Object.keys(columns), ...rows], (column) => isNumeric[column]);
}

/** A line for each field that has a value. */
export function fields(values: Record<string, Cell>): string[] {
  const present = Object.entries(values).filter(([, cell]) => cellText(cell) !== '');
  return align(
    present.map(([name, cell]) => [name, cellText(cell)]),
    () => false,
  );
}

export function formatCount(count: number): string {
  return Math.round(count).toLocaleString('en-US');
}

/** `1 price`, `2,000 prices`. */
export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
  if (milliseconds < 120_000) return `${(milliseconds / 1000).toFixed(milliseconds < 10_000 ? 2 : 1)} s`;
  return `${(milliseconds / 60_000).toFixed(1)} min`;
}

export function formatBytes(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(2)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.round(bytes / 1e3)} kB`;
}
