import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { withClient } from '../connect.js';
import { formatOf } from '../input-file.js';
import { globalOptions } from '../options.js';
import { formatBytes, report } from '../output.js';
import { saveAs } from '../output-file.js';
import { type Filter, filterOf, withFilterOptions } from '../scope-options.js';

type ExportOptions = Filter & { format?: string };

function exportPrices(file: string, options: ExportOptions, command: Command): Promise<void> {
  const format =
    options.format ?? (file === '-' && globalOptions(command).json ? 'ndjson' : (formatOf(file) ?? 'csv'));
  return withClient(command, async (client) => {
    const prices = await client.open('GET', '/v1/prices/export', { query: { ...filterOf(options), format } });
    if (file === '-') return pipeline(prices, process.stdout, { end: false });
    const bytes = await saveAs(file, prices).finally(() => prices.destroy());
    report(command, { file, format, bytes }, () => `Exported ${formatBytes(bytes)} to ${file}`);
  });
}

export function register(program: Command): void {
  const command = program
    .command('export')
    .description('write prices with their inputs, in a form that imports again')
    .argument('[file]', 'packed where it ends in .gz; - is standard output', '-')
    .addOption(
      new Option('--format <format>', "by default, as the file's name says, or else csv").choices([
        'csv',
        'ndjson',
      ]),
    );
  withFilterOptions(command).action(exportPrices);
}
