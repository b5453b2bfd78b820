import type { FileOptions } from '../../schemas/price.js';
import type { ChangeChunk, PriceChange, RejectedRow } from '../catalog/types.js';
import { messageOf, RepriceError } from '../errors.js';
import { csvTable } from './csv-table.js';
import { DecimalMark } from './decimal-mark.js';
import { type ChangeDefaults, defaultsOf } from './fields.js';
import { changeFromJson, isRejected } from './json-change.js';
import { readJsonArray, readLines } from './json-values.js';
import { LineParser } from './line-parser.js';
import { mapColumns, priceHeaderTest } from './mapping.js';
import { formatOfText, type OpenFile, openFile } from './open-file.js';
import { RowReader } from './row-reader.js';
import type { Rows, Table } from './table.js';

export interface FileReport {
  ignoredColumns: string[];
  /** Rows of a shop's export that are not prices, such as those of images. */
  skippedRows: number;
}

export interface ChangeStream {
  /** It may throw after its last chunk, so nothing may be applied until it has ended. */
  chunks: AsyncIterable<ChangeChunk>;
  /** Complete once `chunks` has ended. */
  report(): FileReport;
}

const CHUNK_ROWS = 4096;
/** How many pieces of a file may wait for a number that shows its decimal mark. */
const HELD_PIECES = 512;

function add(chunk: ChangeChunk, result: PriceChange | RejectedRow): void {
  if (isRejected(result)) chunk.rejected.push(result);
  else chunk.changes.push(result);
}

async function* jsonChunks(
  text: AsyncIterable<string>,
  defaults: ChangeDefaults,
): AsyncGenerator<ChangeChunk> {
  const values = await readJsonArray(text);
  for (let at = 0; at < values.length; ) {
    const chunk: ChangeChunk = { changes: [], rejected: [] };
    for (const end = Math.min(at + CHUNK_ROWS, values.length); at < end; at++) {
      add(chunk, changeFromJson(values[at], at + 1, defaults));
    }
    yield chunk;
  }
}

function changeFromLine(
  parser: LineParser,
  line: string,
  row: number,
  defaults: ChangeDefaults,
): PriceChange | RejectedRow {
  let value: unknown;
  try {
    value = parser.parse(line);
  } catch (error) {
    return { row, reason: `the line is not JSON: ${messageOf(error)}` };
  }
  return changeFromJson(value, row, defaults);
}

async function* ndjsonChunks(
  text: AsyncIterable<string>,
  defaults: ChangeDefaults,
): AsyncGenerator<ChangeChunk> {
  const parser = new LineParser();
  for await (const { first, lines } of readLines(text)) {
    if (first === 1 && formatOfText(lines.slice(0, 2).join('')) === 'json') {
      throw new RepriceError(
        'invalid_file',
        'The file is a JSON array, not NDJSON: send it as application/json.',
      );
    }
    const chunk: ChangeChunk = { changes: [], rejected: [] };
    for (let at = 0; at < lines.length; at++) {
      if (lines[at].trim() !== '') add(chunk, changeFromLine(parser, lines[at], first + at, defaults));
    }
    yield chunk;
  }
}

/** Holds rows back from an ambiguous number on, for a while, so that a later one can settle it. */
async function* onceMarkIsKnown(table: Table, columns: number[], mark: DecimalMark): AsyncGenerator<Rows> {
  const held: Rows[] = [];
  let isWaiting = true;
  for await (const rows of table.rows) {
    const isAmbiguous = isWaiting && mark.lookAhead(rows, columns);
    const mustHold = (isAmbiguous || held.length > 0) && mark.known === undefined;
    if (held.push(rows) > HELD_PIECES) isWaiting = false;
    if (!mustHold || !isWaiting) yield* held.splice(0);
  }
  yield* held;
}

export async function priceTable(file: OpenFile, options: FileOptions): Promise<Table> {
  if (file.format !== 'xlsx') return csvTable(file.text, priceHeaderTest(options));
  const { workbookTable } = await import('./workbook-table.js');
  return workbookTable(file.bytes, priceHeaderTest(options), options.sheet);
}

/** Reads price changes from a JSON array, NDJSON, CSV or a workbook, gzipped or not. */
export function readChanges(
  body: AsyncIterable<Buffer>,
  contentType: string,
  options: FileOptions = {},
): ChangeStream {
  let ignoredColumns: string[] = [];
  let reader: RowReader | undefined;

  async function* read(): AsyncGenerator<ChangeChunk> {
    const defaults = defaultsOf(options);
    const mark = new DecimalMark(options.decimal);
    const file = await openFile(body, contentType, options.encoding);
    if (file.format === 'json' || file.format === 'ndjson') {
      if (options.map?.length)
        throw new RepriceError('invalid_request', 'The option map is for CSV and workbooks.');
      return yield* (file.format === 'json' ? jsonChunks : ndjsonChunks)(file.text, defaults);
    }
    const table = await priceTable(file, options);
    const mapping = mapColumns(table.headers, options);
    if (mapping.problem !== undefined) throw new RepriceError('invalid_file', mapping.problem);
    ignoredColumns = mapping.ignoredColumns;
    reader = new RowReader(table, mapping, defaults, mark);
    const amountColumns = [mapping.columns.basePrice, mapping.columns.cost].filter((column) => column >= 0);
    for await (const rows of onceMarkIsKnown(table, amountColumns, mark)) yield reader.read(rows);
    mark.finish();
  }

  async function* chunks(): AsyncGenerator<ChangeChunk> {
    for await (const chunk of read()) if (chunk.changes.length + chunk.rejected.length > 0) yield chunk;
  }

  return { chunks: chunks(), report: () => ({ ignoredColumns, skippedRows: reader?.skippedRows ?? 0 }) };
}
