import { buffer } from 'node:stream/consumers';
import { Unzip, UnzipInflate, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { messageOf, RepriceError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { shown } from '../rulebook/fields.js';
import { limited, tooLarge } from './bytes.js';
import {
  type Cell,
  HEADER_ROWS,
  type HeaderTest,
  headersOf,
  likeliestHeader,
  type Rows,
  type Table,
} from './table.js';

/** A workbook is read whole, so these bound its memory. */
export const WORKBOOK_LIMITS = { unpackedBytes: 128 * 1024 * 1024, cells: 20_000_000 } as const;

/** Deflate expands a thousandfold at most, so a step overshoots the limit by 16 MB at most. */
const UNPACK_STEP = 16 * 1024;
const BATCH_ROWS = 4096;
const EXCEL_DIGITS = 15;
const FILLED_CELL = /<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)["'][^<>]*(?<!\/)>/g;

/** Counts the bytes as they come out, since the sizes that an archive declares may be wrong. */
function unpack(archive: Buffer): Map<string, Uint8Array[]> {
  const parts = new Map<string, Uint8Array[]>();
  let size = 0;
  const unzip = new Unzip((file) => {
    if (!/\.(xml|rels)$/.test(file.name)) return;
    const pieces: Uint8Array[] = [];
    parts.set(file.name, pieces);
    file.ondata = (error, piece) => {
      if (error) throw error;
      size += piece.length;
      pieces.push(piece);
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  for (let at = 0; at < archive.length; at += UNPACK_STEP) {
    unzip.push(archive.subarray(at, at + UNPACK_STEP), at + UNPACK_STEP >= archive.length);
    if (size > WORKBOOK_LIMITS.unpackedBytes)
      throw tooLarge('Unpacked, the workbook', WORKBOOK_LIMITS.unpackedBytes);
  }
  return parts;
}

/** The reader fills in the whole rectangle up to a sheet's farthest cell. */
function cellsSpanned(xml: string): number {
  let rows = 0;
  let columns = 0;
  for (const [, letters, row] of xml.matchAll(FILLED_CELL)) {
    let column = 0;
    for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
    columns = Math.max(columns, column);
    rows = Math.max(rows, Number(row));
  }
  return rows * columns;
}

/** The archive again, uncompressed, once it is known to fit in memory. */
function checkedArchive(archive: Buffer): Buffer {
  const parts: Record<string, Uint8Array> = {};
  let cells = 0;
  for (const [name, pieces] of unpack(archive)) {
    const xml = Buffer.concat(pieces.splice(0)).toString('latin1');
    cells += cellsSpanned(xml);
    // The reader takes an error such as #N/A for a blank, which would clear a cost. As text it is rejected.
    parts[name] = Buffer.from(xml.replace(/(<(?:\w+:)?c\s[^<>]*?\bt=)"e"/g, '$1"str"'), 'latin1');
  }
  if (cells > WORKBOOK_LIMITS.cells) {
    const message = `The workbook spans more than ${WORKBOOK_LIMITS.cells} cells. Save the prices as CSV.`;
    throw new RepriceError('limit_exceeded', message);
  }
  const stored = zipSync(parts, { level: 0 });
  return Buffer.from(stored.buffer, stored.byteOffset, stored.length);
}

function cellOf(value: unknown): Cell {
  // A formula's result has binary noise past the digits that Excel shows.
  if (typeof value === 'number')
    return Number.isInteger(value) ? value : Number(value.toPrecision(EXCEL_DIGITS));
  return value instanceof Date ? value.toISOString().slice(0, 10) : String(value ?? '');
}

async function readSheets(archive: Buffer): Promise<{ sheet: string; data: unknown[][] }[]> {
  try {
    const sheets = await readWorkbook(checkedArchive(archive));
    if (sheets.length === 0) throw new Error('it has no sheets');
    return sheets;
  } catch (cause) {
    if (cause instanceof RepriceError) throw cause;
    const message = `The file is a zip archive, but cannot be read as an .xlsx workbook: ${messageOf(cause)}`;
    throw new RepriceError('invalid_file', message, { cause });
  }
}

function* batches(data: unknown[][], from: number): Generator<Rows> {
  for (let at = from; at < data.length; at += BATCH_ROWS) {
    yield { first: at + 1, cells: data.slice(at, at + BATCH_ROWS).map((row) => row.map(cellOf)) };
  }
}

/** The sheet of that name, or else the only one that has a header. */
export async function workbookTable(
  bytes: AsyncIterable<Buffer>,
  isHeader: HeaderTest,
  name: string | undefined,
): Promise<Table> {
  const all = await readSheets(await buffer(limited(bytes, LIMITS.bodyBytes, 'The workbook')));
  const sheets = all.map(({ sheet }) => sheet);
  const candidates = all
    .filter(({ sheet }) => name === undefined || sheet === name)
    .map(({ sheet, data }) => {
      const top = data.slice(0, HEADER_ROWS).map((row) => row.map(cellOf));
      return { sheet, data, top, found: top.findIndex((cells) => isHeader(headersOf(cells))) };
    });
  const withHeader = candidates.filter(({ found }) => found >= 0);
  if (candidates.length === 0 || withHeader.length > 1) {
    const cause = name === undefined ? 'Several sheets hold prices' : `There is no sheet ${shown(name)}`;
    const message = `${cause}. Set the option sheet to one of ${sheets.map(shown).join(', ')}.`;
    throw new RepriceError('invalid_file', message, { extra: { sheets } });
  }
  const { data, top, found } = withHeader[0] ?? candidates[0];
  const headerIndex = found >= 0 ? found : likeliestHeader(top).index;
  return { headers: headersOf(top[headerIndex] ?? []), sheets, rows: batches(data, headerIndex + 1) };
}
