import type { Command } from 'commander';
import type { RejectedChange } from '../../schemas/changes.js';
import { withClient } from '../connect.js';
import { withLimitOption } from '../options.js';
import { countOf, report, table, warn } from '../output.js';

/** The change as it came, where that is kept, or else its key to fill in. */
function lineOf({ change, channel, sku }: RejectedChange): string[] {
  if (change !== undefined) return [`${change.replace(/[\r\n]/g, ' ')}\n`];
  return sku === undefined ? [] : [`${JSON.stringify({ channel, sku })}\n`];
}

async function listRejected(
  { limit, ndjson }: { limit: number; ndjson?: boolean },
  command: Command,
): Promise<void> {
  const items = await withClient(command, (client) =>
    client.list<RejectedChange>('/v1/rejected-changes', {}, limit),
  );
  if (ndjson) {
    const lines = items.toReversed().flatMap(lineOf);
    process.stdout.write(lines.join(''));
    if (lines.length < items.length)
      warn(`Left out ${countOf(items.length - lines.length, 'row')} that named no price`);
    if (items.length === limit) warn('There may be older ones: raise --limit');
    return;
  }
  report(command, items, () =>
    items.length === 0
      ? 'No change has been rejected'
      : table(items, {
          At: ({ at }) => at,
          Source: ({ source }) => source,
          Row: ({ row }) => String(row),
          Channel: ({ channel }) => channel,
          SKU: ({ sku }) => sku,
          Reason: ({ reason }) => reason,
        }),
  );
}

export function register(program: Command): void {
  withLimitOption(program.command('rejected'), 100)
    .description('list rejected price changes, newest first')
    .option('--ndjson', 'print the changes, oldest first, to correct and import again')
    .action(listRejected);
}
