import { type Command, Option } from 'commander';
import type { Job } from '../../schemas/job.js';
import type { Setting } from '../../schemas/setting.js';
import { RepriceError } from '../../src/errors.js';
import { type Client, path } from '../client.js';
import { withClient } from '../connect.js';
import { runChange, withChangeOptions } from '../follow-job.js';
import type { InputOptions } from '../input-file.js';
import { repeatable, withLimitOption } from '../options.js';
import { countOf, fields, report, table } from '../output.js';
import { scopeOf } from '../scope-options.js';
import {
  describeEffect,
  fieldsOf,
  SETTING_FIELDS,
  type SettingOptions,
  settingOf,
  settingsTable,
  withSettingOptions,
} from '../setting-options.js';
import { readSettingsFile, withSettingsFileOptions } from '../settings-file.js';

interface OneChanged {
  setting: Setting;
  job: Job;
}

interface ManyChanged {
  settings: Setting[];
  job: Job;
}

function readSetting(client: Client, id: string): Promise<Setting> {
  return client.get(path`/v1/price-settings/${id}`);
}

async function list(
  { limit, ...filter }: { limit: number; type?: string; set?: string },
  command: Command,
): Promise<void> {
  const settings = await withClient(command, (client) =>
    client.list<Setting>('/v1/price-settings', filter, limit),
  );
  report(command, settings, () => settingsTable(settings));
}

async function show(id: string, _options: unknown, command: Command): Promise<void> {
  const setting = await withClient(command, (client) => readSetting(client, id));
  report(command, setting, () =>
    fields({
      Id: String(setting.id),
      Name: setting.name,
      Type: setting.type,
      Effect: describeEffect(setting),
      Scope: JSON.stringify(setting.scope),
      Priority: String(setting.priority ?? 0),
      Set: setting.set,
      Campaign: setting.campaign,
    }),
  );
}

function add(type: string, options: SettingOptions, command: Command): Promise<void> {
  const setting = settingOf(type, options);
  return runChange<OneChanged>(
    command,
    (client, query) => client.post('/v1/price-settings', setting, query),
    (reply) => `Added setting ${reply.setting.id}`,
  );
}

function edit(id: string, options: SettingOptions & { unset?: string[] }, command: Command): Promise<void> {
  const unknown = options.unset?.find((field) => !SETTING_FIELDS.includes(field));
  if (unknown) {
    throw new RepriceError(
      'invalid_request',
      `Cannot unset ${unknown}: the fields are ${SETTING_FIELDS.join(', ')}`,
    );
  }
  const kept = SETTING_FIELDS.filter((field) => !options.unset?.includes(field));
  const scope = scopeOf(options);
  return runChange<OneChanged>(
    command,
    async (client, query) => {
      const stored = await readSetting(client, id);
      const edited = {
        type: stored.type,
        scope: scope ?? stored.scope,
        ...fieldsOf(stored, kept),
        ...fieldsOf(options),
      };
      return client.put(path`/v1/price-settings/${id}`, edited, query);
    },
    () => `Edited setting ${id}`,
  );
}

function remove(id: string, _options: unknown, command: Command): Promise<void> {
  return runChange<OneChanged>(
    command,
    (client, query) => client.delete(path`/v1/price-settings/${id}`, query),
    () => `Removed setting ${id}`,
  );
}

async function importSettings(
  file: string,
  options: InputOptions & { set?: string },
  command: Command,
): Promise<void> {
  const settings = await readSettingsFile(file, options);
  const { set } = options;
  return runChange<ManyChanged>(
    command,
    (client, query) =>
      set === undefined
        ? client.post('/v1/price-settings/batch', settings, query)
        : client.put(path`/v1/price-setting-sets/${set}`, settings, query),
    (reply) =>
      `${set === undefined ? 'Added' : `The set ${set} now holds`} ${countOf(reply.settings.length, 'setting')}`,
  );
}

async function listSets(_options: unknown, command: Command): Promise<void> {
  const sizes = new Map<string, number>();
  for (const { set } of await withClient(command, (client) => client.list<Setting>('/v1/price-settings'))) {
    if (set !== undefined) sizes.set(set, (sizes.get(set) ?? 0) + 1);
  }
  const sets = Array.from(sizes, ([name, settings]) => ({ name, settings }));
  report(command, sets, () => table(sets, { Set: (set) => set.name, Settings: (set) => set.settings }));
}

function removeSet(name: string, _options: unknown, command: Command): Promise<void> {
  return runChange<ManyChanged>(
    command,
    (client, query) => client.put(path`/v1/price-setting-sets/${name}`, [], query),
    () => `Removed the set ${name}`,
  );
}

export function register(program: Command): void {
  const settings = program.command('settings').description('list and change price settings');
  withLimitOption(settings.command('list', { isDefault: true }), 1000)
    .description('list the settings')
    .option('--type <type>', 'only settings of this type')
    .option('--set <name>', 'only settings of this set')
    .action(list);
  settings.command('show <id>').description('show one setting').action(show);
  withChangeOptions(withSettingOptions(settings.command('add')))
    .description('add a setting and reprice its scope')
    .argument('<type>', 'such as markup, discount or exchangeRate; or the whole setting as JSON')
    .action(add);
  withChangeOptions(withSettingOptions(settings.command('edit <id>')))
    .description('change some fields of a setting; scope flags replace its whole scope')
    .addOption(new Option('--unset <field>', 'remove a field (repeatable)').argParser(repeatable))
    .action(edit);
  withChangeOptions(settings.command('remove <id>')).description('remove a setting').action(remove);
  withChangeOptions(withSettingsFileOptions(settings.command('import')))
    .description('add the settings of a file, as one revision')
    .argument('<file>', 'CSV or a JSON array; - is standard input')
    .option('--set <name>', 'replace this named set instead of adding')
    .action(importSettings);

  const sets = settings.command('sets').description('named sets of settings, written by import --set');
  sets.command('list', { isDefault: true }).description('list the sets').action(listSets);
  withChangeOptions(sets.command('remove <name>'))
    .description("remove all of a set's settings")
    .action(removeSet);
}
