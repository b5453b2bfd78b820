import type { Command } from 'commander';
import type { Repeat } from '../schemas/campaign.js';
import { RepriceError } from '../src/errors.js';
import type { InputOptions } from './input-file.js';
import { repeatable } from './options.js';
import { type ScopeOptions, scopeOf, withScopeOptions } from './scope-options.js';
import { settingOf } from './setting-options.js';
import { readSettingsFile, withSettingsFileOptions } from './settings-file.js';

export interface CampaignOptions extends ScopeOptions, InputOptions {
  starts?: string;
  /** False clears it, and likewise `cron`. */
  ends?: string | false;
  timeZone?: string;
  cron?: string | false;
  duration?: string;
  discount?: string;
  setting?: string[];
  file?: string;
}

/** The fields that were given. Null clears one. */
export interface CampaignFields {
  startsAt?: string;
  endsAt?: string | null;
  timeZone?: string;
  repeat?: Partial<Repeat> | null;
  settings?: object[];
}

export function withCampaignOptions(command: Command): Command {
  command
    .option('--starts <time>', 'a date, a local time or an instant')
    .option('--ends <time>', 'likewise; a date includes that whole day')
    .option('--time-zone <zone>', 'such as Europe/Berlin; dates and local times need it')
    .option('--cron <expression>', 'repeat: when each run starts')
    .option('--duration <length>', 'repeat: how long each run lasts, such as 2h or P2DT6H')
    .option('--discount <percent>', 'a discount on the prices that the scope flags select')
    .option('--setting <json>', 'a setting of any type (repeatable)', repeatable)
    .option('--file <file>', 'settings as CSV or a JSON array; - is standard input');
  return withScopeOptions(withSettingsFileOptions(command));
}

export async function campaignFieldsOf(options: CampaignOptions): Promise<CampaignFields> {
  const { starts, ends, timeZone, cron, duration } = options;
  const settings = await settingsOf(options);
  return {
    ...(starts !== undefined && { startsAt: starts }),
    ...(ends !== undefined && { endsAt: ends === false ? null : ends }),
    ...(timeZone !== undefined && { timeZone }),
    ...((cron ?? duration) !== undefined && {
      repeat: cron === false ? null : { ...(cron && { cron }), ...(duration && { duration }) },
    }),
    ...(settings.length > 0 && { settings }),
  };
}

async function settingsOf(options: CampaignOptions): Promise<object[]> {
  const { discount, setting = [], file } = options;
  if (discount === undefined && scopeOf(options)) {
    throw new RepriceError(
      'invalid_request',
      'The scope flags go with --discount. Other settings name their own scope',
    );
  }
  return [
    ...(discount === undefined
      ? []
      : [settingOf('discount', { ...options, name: undefined, percent: discount })]),
    ...setting.map((json) => settingOf(json, {})),
    ...(file === undefined ? [] : await readSettingsFile(file, options)),
  ];
}
