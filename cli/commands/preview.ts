import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { Preview } from '../../schemas/preview.js';
import type { Setting } from '../../schemas/setting.js';
import { RepriceError } from '../../src/errors.js';
import { type Client, path } from '../client.js';
import { withClient } from '../connect.js';
import { describePreview } from '../describe-preview.js';
import type { InputOptions } from '../input-file.js';
import { wholeNumber } from '../options.js';
import { formatBytes, report } from '../output.js';
import { saveAs } from '../output-file.js';
import { scopeOf } from '../scope-options.js';
import { fieldsOf, type SettingOptions, settingOf, withSettingOptions } from '../setting-options.js';
import { readSettingsFile, withSettingsFileOptions } from '../settings-file.js';

interface Flags {
  edit?: string;
  remove?: number[];
  file?: string;
  set?: string;
  campaign?: string;
  sample?: boolean;
  csv?: string;
}
type PreviewOptions = Flags & SettingOptions & InputOptions;

function checkSources(type: string | undefined, options: PreviewOptions): void {
  const given = [type, options.edit, options.file, options.campaign].filter((source) => source !== undefined);
  if (given.length > 1 || (given.length === 0 && !options.remove)) {
    const message =
      'Preview one of: a setting, --edit, --file and --campaign. --remove goes alone or with any.';
    throw new RepriceError('invalid_request', message);
  }
  const hasSettingFlags = scopeOf(options) !== undefined || Object.keys(fieldsOf(options)).length > 0;
  if (hasSettingFlags && type === undefined && options.edit === undefined) {
    throw new RepriceError('invalid_request', "A setting's flags need its type, or --edit");
  }
}

async function settingsOf(
  client: Client,
  type: string | undefined,
  options: PreviewOptions,
): Promise<object[] | undefined> {
  if (type !== undefined) return [settingOf(type, options)];
  if (options.file !== undefined) return readSettingsFile(options.file, options);
  if (options.edit === undefined) return undefined;
  const stored = await client.get<Setting>(path`/v1/price-settings/${options.edit}`);
  return [{ ...stored, scope: scopeOf(options) ?? stored.scope, ...fieldsOf(options) }];
}

function preview(type: string | undefined, options: PreviewOptions, command: Command): Promise<void> {
  checkSources(type, options);
  const { remove, set, campaign, sample, csv } = options;
  return withClient(command, async (client) => {
    const body = { settings: await settingsOf(client, type, options), remove, set, campaign };
    if (csv === undefined) {
      const result = await client.post<Preview>('/v1/previews', body, { sample });
      return report(command, result, () => describePreview(result));
    }
    const rows = await client.open('POST', '/v1/previews', { body, query: { format: 'csv', sample } });
    if (csv === '-') return pipeline(rows, process.stdout, { end: false });
    const bytes = await saveAs(csv, rows).finally(() => rows.destroy());
    report(command, { file: csv, bytes }, () => `Saved the difference, ${formatBytes(bytes)}, as ${csv}`);
  });
}

export function register(program: Command): void {
  const command = program
    .command('preview')
    .description('show what a change would do, and store nothing')
    .argument('[type]', 'of a new setting, as for "settings add"; or the whole setting as JSON')
    .option('--edit <id>', 'the flags change this setting instead')
    .option('--remove <id>', 'a setting to remove (repeatable)', (id: string, earlier: number[] = []) => [
      ...earlier,
      wholeNumber(1)(id),
    ])
    .option('--file <file>', 'the settings of a CSV or JSON file; - is standard input')
    .option('--set <name>', 'the settings replace this named set')
    .option('--campaign <id>', 'a saved campaign, as if it started now')
    .option('--sample', 'check only a sample of a large scope')
    .option('--csv <file>', 'save every changed price instead; - is standard output');
  withSettingsFileOptions(withSettingOptions(command)).action(preview);
}
