/*
 * A spreadsheet runs a cell that starts with = + - or @, and an apostrophe in front stops it. One
 * that is set to another separator also starts cells after semicolons, tabs and line breaks. Text
 * that already has an apostrophe there gets a second, so that taking one off always restores it.
 */
const CELL_START = '(^|[;\\t\\r\\n])';
const BEFORE_FORMULA = `(?=['" ]*[=+\\-@＝＋－＠])`;
const FORMULA = new RegExp(CELL_START + BEFORE_FORMULA, 'g');
const GUARDED_FORMULA = new RegExp(`${CELL_START}'${BEFORE_FORMULA}`, 'g');
const NEEDS_QUOTES = /[",;\t\r\n]/;
const NUMBER = /^-\d+(\.\d+)?$/;
const LIST_ITEM = /(?:\\[\\,]|[^,])+/g;

/** Users' text as a CSV cell that no spreadsheet runs. */
export function csvCell(text: string): string {
  const guarded = text.replace(FORMULA, "$1'");
  return NEEDS_QUOTES.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** One line of CSV, with its line end. A negative number stays a number. */
export function csvRow(values: readonly (string | number | null | undefined)[]): string {
  const texts = values.map((value) => String(value ?? ''));
  return `${texts.map((text) => (NUMBER.test(text) ? text : csvCell(text))).join(',')}\n`;
}

/** The text of a cell that `csvCell` may have written. */
export function unguarded(cell: string): string {
  return cell.includes("'") ? cell.replace(GUARDED_FORMULA, '$1') : cell;
}

/** A comma-separated list. A backslash goes before a comma or backslash that is part of an item. */
export function joinList(items: readonly string[]): string {
  return items.map((item) => item.replace(/[\\,]/g, '\\$&')).join(',');
}

export function splitList(text: string): string[] {
  if (!text.includes('\\')) return text.split(',');
  return (text.match(LIST_ITEM) ?? []).map((item) => item.replace(/\\([\\,])/g, '$1'));
}
