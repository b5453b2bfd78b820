import { RepriceError } from '../errors.js';
import { shown } from '../rulebook/fields.js';
import { decodeText, openBytes, peek, startsWith } from './bytes.js';

type TextFormat = 'csv' | 'json' | 'ndjson';

export type OpenFile =
  { format: TextFormat; text: AsyncIterable<string> } | { format: 'xlsx'; bytes: AsyncIterable<Buffer> };

/** Null where the type does not tell: browsers on Windows call a CSV file `vnd.ms-excel`. */
const FORMATS = new Map<string, TextFormat | null>([
  ['application/json', 'json'],
  ['application/x-ndjson', 'ndjson'],
  ['application/ndjson', 'ndjson'],
  ['application/jsonl', 'ndjson'],
  ['text/csv', 'csv'],
  ['text/tab-separated-values', 'csv'],
  ['application/vnd.openxmlformats-officedocument.spreadsheetml.sheet', null],
  ['application/vnd.ms-excel', null],
  ['application/gzip', null],
  ['application/x-gzip', null],
  ['application/octet-stream', null],
  ['text/plain', null],
]);

/** The content types that a file may be sent as. */
export const FILE_TYPES: readonly string[] = [...FORMATS.keys()];

const ZIP = '504b0304';
const COMPOUND_FILE = 'd0cf11e0';

export function isWorkbook(head: Buffer | undefined): boolean {
  return startsWith(head, ZIP);
}

export function formatOfText(head: string): TextFormat {
  return /^\s*\[\s*[{\]]/.test(head) ? 'json' : /^\s*\{/.test(head) ? 'ndjson' : 'csv';
}

export async function openFile(
  body: AsyncIterable<Buffer>,
  contentType: string,
  encoding: string | undefined,
): Promise<OpenFile> {
  const type = contentType.split(';')[0].trim().toLowerCase();
  const format = FORMATS.get(type);
  if (format === undefined) {
    const advice = 'Send application/json, application/x-ndjson, text/csv or an .xlsx workbook.';
    throw new RepriceError(
      'unsupported_media_type',
      `Cannot read the content type ${shown(type)}. ${advice}`,
    );
  }
  const bytes = await openBytes(body);
  // NDJSON has no header or brackets, so that is what the export of no prices looks like.
  if (bytes.first === undefined && format !== 'ndjson')
    throw new RepriceError('invalid_file', 'The file is empty.');
  if (isWorkbook(bytes.first)) return { format: 'xlsx', bytes: bytes.all };
  if (startsWith(bytes.first, COMPOUND_FILE)) {
    const message = 'The file is an old .xls workbook, or has a password. Save it as plain .xlsx or as CSV.';
    throw new RepriceError('invalid_file', message);
  }
  const charset = /;\s*charset="?([^\s";]+)/i.exec(contentType)?.[1];
  const text = await peek(decodeText(bytes.all, encoding ?? charset));
  return { format: format ?? formatOfText(text.first ?? ''), text: text.all };
}
