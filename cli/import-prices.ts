import type { ImportResult } from '../schemas/changes.js';
import type { Client, Query, Upload } from './client.js';
import { countOf, formatCount, table } from './output.js';

const SHOWN_ERRORS = 20;

export type ImportReply = Pick<ImportResult, 'accepted' | 'rejected' | 'errors'> & Partial<ImportResult>;

export function importPrices(client: Client, upload: Upload, query: Query = {}): Promise<ImportResult> {
  return client.call('POST', '/v1/prices', { upload, query });
}

export function describeImport(reply: ImportReply): string[] {
  const lines = [`${countOf(reply.accepted, 'row')} accepted, ${formatCount(reply.rejected)} rejected`];
  if (reply.removed) lines.push(`${countOf(reply.removed, 'price')} removed`);
  if (reply.repeatedKeys) lines.push(`${countOf(reply.repeatedKeys, 'row')} repeated an earlier key`);
  if (reply.ignored) lines.push(`${countOf(reply.ignored, 'row')} had no newer version, and changed nothing`);
  if (reply.skippedRows) lines.push(`${countOf(reply.skippedRows, 'row')} held no price, and went unread`);
  if (reply.ignoredColumns?.length) lines.push(`Ignored columns: ${reply.ignoredColumns.join(', ')}`);
  const shown = reply.errors.slice(0, SHOWN_ERRORS);
  if (shown.length > 0)
    lines.push(...table(shown, { Row: ({ row }) => String(row), Reason: ({ reason }) => reason }));
  if (reply.rejected > shown.length) {
    lines.push(
      `and ${formatCount(reply.rejected - shown.length)} more; --json lists ${formatCount(reply.errors.length)}`,
    );
  }
  return lines;
}
