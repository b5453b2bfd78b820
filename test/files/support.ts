import { strToU8, zipSync } from 'fflate';
import type { FileOptions } from '../../schemas/price.js';
import type { PriceChange, RejectedRow } from '../../src/catalog/types.js';
import { readChanges } from '../../src/files/read-changes.js';

export async function* bytesOf(file: string | Buffer, size = 65_536) {
  const bytes = Buffer.from(file);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

/** Reads a whole file. Absent fields are left out of the changes. */
export async function read(file: string | Buffer, options: FileOptions = {}, type = 'text/csv') {
  const stream = readChanges(bytesOf(file), type, options);
  const changes: PriceChange[] = [];
  const rejected: RejectedRow[] = [];
  for await (const chunk of stream.chunks) {
    changes.push(...JSON.parse(JSON.stringify(chunk.changes)));
    rejected.push(...chunk.rejected);
  }
  return { changes, rejected, ...stream.report() };
}

type SheetCell = string | number | null | { error: string };

function cellXml(cell: SheetCell, ref: string) {
  if (cell === null) return '';
  if (typeof cell === 'number') return `<c r="${ref}"><v>${cell}</v></c>`;
  if (typeof cell === 'object') return `<c r="${ref}" t="e"><v>${cell.error}</v></c>`;
  return `<c r="${ref}" t="inlineStr"><is><t>${cell}</t></is></c>`;
}

/** The least that makes an .xlsx file. A sheet is its rows, or the XML of its rows. */
export function workbook(sheets: Record<string, SheetCell[][] | string>) {
  const office = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const names = Object.keys(sheets);
  const list = names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`);
  const links = names.map(
    (_, at) => `<Relationship Id="r${at}" Type="${office}/worksheet" Target="s${at}.xml"/>`,
  );
  const parts = {
    'xl/workbook.xml': strToU8(`<workbook xmlns:r="${office}"><sheets>${list.join('')}</sheets></workbook>`),
    'xl/_rels/workbook.xml.rels': strToU8(`<Relationships>${links.join('')}</Relationships>`),
  };
  Object.values(sheets).forEach((rows, at) => {
    const rowXml = (cells: SheetCell[], row: number) =>
      `<row r="${row + 1}">${cells.map((cell, column) => cellXml(cell, `${'ABCDEFGH'[column]}${row + 1}`)).join('')}</row>`;
    const xml = typeof rows === 'string' ? rows : rows.map(rowXml).join('');
    parts[`xl/s${at}.xml`] = Buffer.from(`<worksheet><sheetData>${xml}</sheetData></worksheet>`);
  });
  return Buffer.from(zipSync(parts, { level: 1 }));
}
