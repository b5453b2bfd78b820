import type { FileOptions } from '../../schemas/price.js';
import { RepriceError } from '../../src/errors.js';
import { findLayout, wholeRows } from '../../src/files/csv-table.js';
import { priceHeaderTest } from '../../src/files/mapping.js';
import { formatOfText, isWorkbook } from '../../src/files/open-file.js';
import { CONTENT_TYPES } from '../input-file.js';

/** What it takes to cut a log into parts that are each a file of their own. */
export interface LogFormat {
  contentType: string;
  /** What goes before every part but the first. */
  header: Buffer;
  headerRows: number;
  /** How many whole rows the bytes start with, and where they end. */
  wholeRows(bytes: Buffer): { rows: number; end: number };
}

const NEWLINE = 10;

function wholeLines(bytes: Buffer): { rows: number; end: number } {
  let rows = 0;
  let end = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, end)) {
    rows++;
    end = at + 1;
  }
  return { rows, end };
}

export function logFormatOf(head: Buffer, options: FileOptions): LogFormat {
  const text = new TextDecoder().decode(head);
  const format = formatOfText(text);
  if (format === 'json' || isWorkbook(head)) {
    throw new RepriceError('invalid_file', 'A log is NDJSON or CSV. Use "reprice import" for this file.');
  }
  if (format === 'ndjson') {
    return {
      contentType: CONTENT_TYPES.ndjson,
      header: Buffer.alloc(0),
      headerRows: 0,
      wholeRows: wholeLines,
    };
  }
  const layout = findLayout(text, priceHeaderTest(options));
  // As latin1, a position in the text is a position in the bytes.
  const header = wholeRows(head.toString('latin1'), layout, layout.headerIndex + 1);
  return {
    contentType: CONTENT_TYPES.csv,
    header: head.subarray(0, header.end),
    headerRows: header.rows,
    wholeRows: (bytes) => wholeRows(bytes.toString('latin1'), layout),
  };
}
