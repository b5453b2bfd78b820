import Papa from 'papaparse';
import { RepriceError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { peek } from './bytes.js';
import { HEADER_ROWS, type HeaderTest, headersOf, likeliestHeader, type Rows, type Table } from './table.js';

export interface Layout {
  delimiter: string;
  newline: '\n' | '\r';
  headerIndex: number;
  headerCells: string[];
}

/** The garbage collector copies the rows in hand again and again, so few are. */
const RUN_LENGTH = 16 * 1024;
const DELIMITERS = [',', ';', '\t', '|'];
const SEPARATOR_LINE = /^"?sep=([^"\r\n])"?\s/i;

function parse(text: string, config: Papa.ParseConfig, more: boolean): Papa.ParseResult<string[]> {
  // Its "fast mode" splits every line, which measures slower than its scanner.
  return new Papa.Parser({ ...config, fastMode: false }).parse(text, 0, more);
}

function csvHeaders(cells: string[]): string[] {
  return headersOf(cells.map((cell) => cell.replace(/^ +"(.*)"\s*$/, '$1')));
}

export function findLayout(head: string, isHeader: HeaderTest): Layout {
  // Under "\n", the "\r" of a Windows line end is padding of the last cell, so the two may be mixed.
  const newline = /^(?:[^"\r\n]|"[^"]*")*\r+[^\r\n]/.test(head) ? '\r' : '\n';
  const stated = SEPARATOR_LINE.exec(head)?.[1];
  let best: (Layout & { rank: number }) | undefined;
  for (const delimiter of stated === undefined ? DELIMITERS : [stated]) {
    const rows = parse(head, { delimiter, newline, preview: HEADER_ROWS }, false).data;
    const found = rows.findIndex((cells) => isHeader(csvHeaders(cells)));
    const { index, width } = likeliestHeader(rows);
    const rank = found < 0 ? width : Number.MAX_SAFE_INTEGER - found;
    const headerIndex = found < 0 ? index : found;
    if (best === undefined || rank > best.rank) {
      best = { delimiter, newline, headerIndex, headerCells: rows[headerIndex] ?? [], rank };
    }
    if (found === 0) break;
  }
  return best as Layout;
}

/** How many whole rows the text starts with, up to `most`, and where they end. */
export function wholeRows(
  text: string,
  { delimiter, newline }: Layout,
  most = 0,
): { rows: number; end: number } {
  const { data, meta } = parse(text, { delimiter, newline, preview: most }, true);
  return { rows: data.length, end: meta.cursor };
}

function brokenQuotes(row: number, cause: string): RepriceError {
  const advice = 'A quoted cell ends with a quote, and a quote inside it is written twice.';
  return new RepriceError('invalid_file', `The CSV is broken in row ${row}: ${cause}. ${advice}`);
}

async function* readRows(text: AsyncIterable<string>, layout: Layout): AsyncGenerator<Rows> {
  const { delimiter, newline, headerIndex, headerCells } = layout;
  // In a file typed as `a, "b, c"`, a quote opens a cell although a space comes before it.
  const isSpaced = headerCells.length > 1 && headerCells[1].startsWith(' ');
  const spacedQuote = isSpaced
    ? new RegExp(`(?<=[\\u{${delimiter.charCodeAt(0).toString(16)}}]) +"`, 'gu')
    : null;
  let rest = '';
  let rowsRead = 0;

  function take(piece: string, more: boolean): Rows {
    const input = spacedQuote ? (rest + piece).replace(spacedQuote, '"') : rest + piece;
    const { data, errors, meta } = parse(input, { delimiter, newline }, more);
    const skipped = Math.max(0, headerIndex + 1 - rowsRead);
    // After a stray quote there is no telling where rows end. A row that is still arriving may yet be whole.
    const error = errors.find(({ row = 0 }) => row >= skipped && row < data.length);
    if (error !== undefined) {
      const cause =
        error.code === 'MissingQuotes' ? 'a quote is never closed' : 'text follows a closing quote';
      throw brokenQuotes(rowsRead + (error.row ?? 0) + 1, cause);
    }
    const rows = { first: rowsRead + skipped + 1, cells: skipped > 0 ? data.slice(skipped) : data };
    rowsRead += data.length;
    rest = input.slice(meta.cursor);
    if (rest.length > LIMITS.rowBytes) {
      throw brokenQuotes(
        rowsRead + 1,
        `it is over ${LIMITS.rowBytes} bytes long, or a quote is never closed`,
      );
    }
    return rows;
  }

  for await (const piece of text) {
    for (let at = 0; at < piece.length; at += RUN_LENGTH) yield take(piece.slice(at, at + RUN_LENGTH), true);
  }
  yield take('', false);
}

/** Finds the separator and the header in the file's first piece, and streams the rows under it. */
export async function csvTable(text: AsyncIterable<string>, isHeader: HeaderTest): Promise<Table> {
  const { first = '', all } = await peek(text);
  const layout = findLayout(first, isHeader);
  return {
    headers: csvHeaders(layout.headerCells),
    writtenWidth: layout.headerCells.length,
    delimiter: layout.delimiter,
    rows: readRows(all, layout),
  };
}
