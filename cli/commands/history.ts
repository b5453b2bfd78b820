import type { Command } from 'commander';
import type { HistoryEntry } from '../../schemas/history.js';
import { path } from '../client.js';
import { withClient } from '../connect.js';
import { withLimitOption } from '../options.js';
import { report, table } from '../output.js';

async function list(
  channel: string,
  sku: string,
  { limit }: { limit: number },
  command: Command,
): Promise<void> {
  const entries = await withClient(command, (client) =>
    client.list<HistoryEntry>(path`/v1/prices/${channel}/${sku}/history`, {}, limit),
  );
  report(command, entries, () =>
    table(entries, {
      From: (entry) => entry.from ?? 'earlier',
      Price: (entry) => (entry.price === null ? entry.status : `${entry.price} ${entry.currency}`),
      Revision: (entry) => String(entry.revision ?? ''),
    }),
  );
}

export function register(program: Command): void {
  withLimitOption(program.command('history <channel> <sku>'), 100)
    .description('list each price that was in force, newest first')
    .action(list);
}
