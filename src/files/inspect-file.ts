import { COLUMN_FIELDS, type FileInspection, type FileOptions } from '../../schemas/price.js';
import { RepriceError } from '../errors.js';
import { mapColumns } from './mapping.js';
import { openFile } from './open-file.js';
import { priceTable } from './read-changes.js';
import { isBlank, type Table, textOf } from './table.js';

const SHOWN_ROWS = 10;

/** Reads no further than the first run of rows, so the bytes after it may be cut off anywhere. */
async function firstRows(table: Table): Promise<string[][]> {
  for await (const { cells } of table.rows) {
    const filled = cells.filter((row) => !row.every(isBlank)).slice(0, SHOWN_ROWS);
    if (filled.length > 0) return filled.map((row) => row.map((cell) => textOf(cell).trim()));
  }
  return [];
}

/** How an import would read a file: from its first 256 KB, or from a whole workbook. */
export async function inspectFile(
  body: AsyncIterable<Buffer>,
  contentType: string,
  options: FileOptions,
): Promise<FileInspection> {
  const file = await openFile(body, contentType, options.encoding);
  const empty = { format: file.format, headers: [], rows: [], mapping: {}, ignoredColumns: [] };
  if (file.format === 'json' || file.format === 'ndjson') return empty;
  let table: Table;
  try {
    table = await priceTable(file, options);
  } catch (error) {
    if (!(error instanceof RepriceError && Array.isArray(error.extra.sheets))) throw error;
    return { ...empty, sheets: error.extra.sheets, problem: error.message };
  }
  const { headers, sheets } = table;
  const { columns, shop, ignoredColumns, problem } = mapColumns(headers, options);
  const read = COLUMN_FIELDS.filter((field) => columns[field] >= 0);
  const mapping = Object.fromEntries(read.map((field) => [field, headers[columns[field]]]));
  const rows = await firstRows(table);
  return { format: file.format, shop: shop?.name, sheets, headers, rows, mapping, ignoredColumns, problem };
}
