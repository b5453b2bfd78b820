import { type Command, Option } from 'commander';
import { withClient } from '../connect.js';
import { describeImport, importPrices } from '../import-prices.js';
import { CONTENT_TYPES, type Format, formatOf, openInput } from '../input-file.js';
import { repeatable } from '../options.js';
import { report } from '../output.js';
import { withProgress } from '../progress.js';

/** All but `format` are the query of `POST /v1/prices`, under the same names. */
interface ImportOptions {
  format?: Format;
  channel?: string;
  baseCurrency?: string;
  map?: string[];
  decimal?: string;
  encoding?: string;
  dryRun?: boolean;
  replace?: boolean;
  confirm?: boolean;
}

async function importFile(
  file: string,
  { format, ...query }: ImportOptions,
  command: Command,
): Promise<void> {
  const input = await openInput(file);
  const upload = { stream: input.stream, contentType: CONTENT_TYPES[format ?? formatOf(file)] };
  const reply = await withClient(command, (client) =>
    withProgress('Importing', (progress) => {
      input.showOn(progress);
      return importPrices(client, upload, query);
    }),
  );
  report(command, reply, () => [
    ...describeImport(reply),
    ...(query.dryRun ? ['Dry run: nothing was written'] : []),
  ]);
  if (reply.rejected > 0) process.exitCode = 1;
}

export function register(program: Command): void {
  program
    .command('import')
    .description('add, change or remove prices from a file')
    .argument('<file>', 'CSV, NDJSON, JSON or xlsx, also as .gz; - is standard input')
    .addOption(
      new Option('--format <format>', "by default, as the file's name says, or else csv").choices(
        Object.keys(CONTENT_TYPES),
      ),
    )
    .option('--channel <channel>', 'the channel, for a file without that column or for --replace')
    .option('--base-currency <code>', 'the base currency, for a file without that column')
    .option('--map <field:header>', 'read a field from the column with this header (repeatable)', repeatable)
    .option('--decimal <mark>', 'the decimal mark, . or ,')
    .option('--encoding <name>', 'the text encoding, such as windows-1254')
    .option('--dry-run', 'report what would happen, and write nothing')
    .option('--replace', 'remove the prices of --channel that the file does not name')
    .option('--confirm', 'go ahead even where the guard objects')
    .action(importFile);
}
