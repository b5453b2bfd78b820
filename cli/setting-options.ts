import { type Command, Option } from 'commander';
import type { Setting } from '../schemas/setting.js';
import { messageOf, RepriceError } from '../src/errors.js';
import { wholeNumber } from './options.js';
import { table } from './output.js';
import {
  describeScope,
  requiredScopeOf,
  type ScopeOptions,
  scopeOf,
  withScopeOptions,
} from './scope-options.js';

/** The flags that become a setting's fields of the same name. The server decides which suit a type. */
const FIELD_FLAGS: Record<string, string> = {
  '--percent <percent>': 'for a markup, tax, discount or floor',
  '--amount <amount>': 'for a fee, fixedPrice or discount',
  '--sale-price <amount>': 'for a discount',
  '--currency <code>': 'the selling currency, or that of the amounts',
  '--from <code>': 'for an exchangeRate',
  '--to <code>': 'for an exchangeRate',
  '--rate <rate>': 'for an exchangeRate: what 1 of --from costs in --to',
  '--step <amount>': 'for a rounding',
  '--ending <amount>': 'for a rounding',
  '--mode <mode>': 'for a rounding: up, down or nearest',
  '--final': 'for a fixedPrice: no discount or floor applies',
  '--stack': 'for a discount: apply on top of the winner',
};
const EFFECT_FIELDS = Object.keys(FIELD_FLAGS).map((flags) => new Option(flags).attributeName());
export const SETTING_FIELDS: string[] = [...EFFECT_FIELDS, 'priority', 'name'];

export type SettingOptions = ScopeOptions & Record<string, unknown>;

export function withSettingOptions(command: Command): Command {
  for (const [flags, description] of Object.entries(FIELD_FLAGS)) command.option(flags, description);
  command
    .option('--priority <number>', 'the higher wins; 0 by default', wholeNumber(-1_000_000, 1_000_000))
    .option('--name <name>', 'a label for people');
  return withScopeOptions(command);
}

/** The setting's own fields among flags, or among the members of a stored setting. */
export function fieldsOf(
  source: Record<string, unknown>,
  names: string[] = SETTING_FIELDS,
): Record<string, unknown> {
  return Object.fromEntries(
    names.filter((name) => source[name] !== undefined).map((name) => [name, source[name]]),
  );
}

/** A setting from a type and flags, or from JSON in the type's place. The server validates it. */
export function settingOf(typeOrJson: string, options: SettingOptions): Record<string, unknown> {
  if (!typeOrJson.trimStart().startsWith('{')) {
    return { type: typeOrJson, scope: requiredScopeOf(options), ...fieldsOf(options) };
  }
  const scope = scopeOf(options);
  try {
    return { ...JSON.parse(typeOrJson), ...(scope && { scope }), ...fieldsOf(options) };
  } catch (cause) {
    throw new RepriceError('invalid_request', `The setting is not valid JSON: ${messageOf(cause)}`, {
      cause,
    });
  }
}

export function describeEffect(setting: Setting): string {
  return Object.entries(fieldsOf(setting, EFFECT_FIELDS))
    .map(([name, value]) => (value === true ? name : `${name}=${value}`))
    .join(' ');
}

export function settingsTable(settings: Setting[]): string[] {
  return table(settings, {
    Id: (setting) => String(setting.id),
    Type: (setting) => setting.type,
    Effect: describeEffect,
    Scope: (setting) => describeScope(setting.scope),
    Priority: (setting) => String(setting.priority ?? ''),
    Set: (setting) => setting.set,
    Name: (setting) => setting.name,
  });
}
