import type { Command } from 'commander';
import type { ImportQuery } from '../../schemas/price.js';
import { withClient } from '../connect.js';
import { describeImport, importPrices } from '../import-prices.js';
import { type InputOptions, openInput, withInputOptions } from '../input-file.js';
import { repeatable } from '../options.js';
import { report } from '../output.js';
import { withProgress } from '../progress.js';

async function importFile(
  file: string,
  { format, ...query }: InputOptions & ImportQuery,
  command: Command,
): Promise<void> {
  const input = await openInput(file, format);
  const reply = await withClient(command, (client) =>
    withProgress('Importing', (progress) => {
      input.showOn(progress);
      return importPrices(client, input, query);
    }),
  );
  report(command, reply, () => [
    ...describeImport(reply),
    ...(query.dryRun ? ['Dry run: nothing was written'] : []),
  ]);
  if (reply.rejected > 0) process.exitCode = 1;
}

export function register(program: Command): void {
  withInputOptions(program.command('import'), ['csv', 'ndjson', 'json', 'xlsx'])
    .description('add, change or remove prices from a file')
    .argument('<file>', 'CSV, NDJSON, JSON or xlsx, also as .gz; - is standard input')
    .option('--channel <channel>', 'the channel, for a file without that column or for --replace')
    .option('--base-currency <code>', 'the base currency, for a file without that column')
    .option('--map <field:header>', 'read a field from the column with this header (repeatable)', repeatable)
    .option('--sheet <name>', "the workbook's sheet")
    .option('--dry-run', 'report what would happen, and write nothing')
    .option('--replace', 'remove the prices of --channel that the file does not name')
    .option('--confirm', 'go ahead even where the guard objects')
    .action(importFile);
}
