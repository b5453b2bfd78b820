import { SCOPE_KEYS, type Scope, type ScopeKey } from '../../schemas/scope.js';
import {
  ROUNDING_MODES,
  SETTING_TYPES,
  type Setting,
  SettingDraft,
  type SettingType,
} from '../../schemas/setting.js';
import { LIMITS } from '../limits.js';
import { AMOUNT_DIGITS, AMOUNT_LIMIT } from '../pricing/decimal.js';
import { foldCategory } from '../pricing/fold.js';
import { PRIORITY_LIMIT } from '../pricing/precedence.js';
import { decimalsOf, Fields, type Range, refuse, shown } from './fields.js';

const AT_LEAST_ZERO: Range = {
  allows: (value) => value >= 0 && value < AMOUNT_LIMIT,
  text: 'at least 0 and under 10^11',
};
const ABOVE_ZERO: Range = {
  allows: (value) => value > 0 && value < AMOUNT_LIMIT,
  text: 'above 0 and under 10^11',
};
const MARKUP: Range = {
  allows: (value) => value > -100 && value < AMOUNT_LIMIT,
  text: 'above -100 and under 10^11',
};
const PERCENT_OFF: Range = { allows: (value) => value >= 0 && value <= 100, text: 'from 0 to 100' };
const PRIORITY: Range = {
  allows: (value) => Math.abs(value) <= PRIORITY_LIMIT,
  text: 'from -10^12 to 10^12',
};

const DISCOUNT_KINDS = ['percent', 'amount', 'salePrice'] as const;
const SCOPE_FIELDS = [...SCOPE_KEYS, 'except'];
const FIELDS_BY_TYPE = Object.fromEntries(
  SettingDraft.anyOf.map(({ properties }) => [properties.type.const, Object.keys(properties)]),
);

/** Checks a setting as a user sent it. `where` is its path in the request, such as `settings[3]`. */
export function parseSetting(input: unknown, where: string = ''): SettingDraft {
  const fields = new Fields(input, where, 'A setting');
  const type = fields.oneOf('type', SETTING_TYPES);
  fields.allowOnly(FIELDS_BY_TYPE[type], `a field of ${type} settings`);
  const setting = settingOfType(type, parseScope(fields.values.scope, fields.path('scope')), fields);
  if (fields.has('priority')) setting.priority = fields.integer('priority', PRIORITY);
  if (fields.has('name')) setting.name = fields.text('name', LIMITS.termLength);
  return setting;
}

/** Leaves out what the rulebook added to a setting, so that it can be read, changed and sent back. */
export function withoutOwnId(input: unknown, stored: Setting): unknown {
  if (typeof input !== 'object' || input === null) return input;
  const isEcho = ([key, value]: [string, unknown]): boolean =>
    (key === 'id' || key === 'set' || key === 'campaign') && value === stored[key];
  return Object.fromEntries(Object.entries(input).filter((entry) => !isEcho(entry)));
}

function settingOfType(type: SettingType, scope: Scope, fields: Fields): SettingDraft {
  switch (type) {
    case 'currency':
      return { type, scope, currency: fields.currency('currency') };
    case 'exchangeRate':
      return exchangeRate(scope, fields);
    case 'markup':
    case 'floor':
      return { type, scope, percent: fields.decimal('percent', MARKUP) };
    case 'tax':
      return { type, scope, percent: fields.decimal('percent', AT_LEAST_ZERO) };
    case 'fee':
      return fee(scope, fields);
    case 'rounding':
      return rounding(scope, fields);
    case 'fixedPrice':
      return fixedPrice(scope, fields);
    case 'discount':
      return discount(scope, fields);
    case 'exclusion':
      return { type, scope };
  }
}

function exchangeRate(scope: Scope, fields: Fields): SettingDraft {
  const from = fields.currency('from');
  const to = fields.currency('to');
  if (from === to) fields.refuse('to', 'another currency than `from`');
  return { type: 'exchangeRate', scope, from, to, rate: fields.decimal('rate', ABOVE_ZERO) };
}

function fee(scope: Scope, fields: Fields): SettingDraft {
  const amount = fields.decimal('amount', AT_LEAST_ZERO);
  if (decimalsOf(amount) > AMOUNT_DIGITS) {
    fields.refuse('amount', `a number of at most ${AMOUNT_DIGITS} decimals`);
  }
  return { type: 'fee', scope, amount, currency: fields.currency('currency') };
}

function rounding(scope: Scope, fields: Fields): SettingDraft {
  const currency = fields.currency('currency');
  const step = fields.money('step', ABOVE_ZERO, currency);
  const mode = fields.oneOf('mode', ROUNDING_MODES);
  if (!fields.has('ending')) return { type: 'rounding', scope, currency, step, mode };
  const ending = fields.money('ending', AT_LEAST_ZERO, currency);
  if (Number(ending) >= Number(step)) fields.refuse('ending', `less than the step of ${step}`);
  return { type: 'rounding', scope, currency, step, ending, mode };
}

function fixedPrice(scope: Scope, fields: Fields): SettingDraft {
  const currency = fields.currency('currency');
  const amount = fields.money('amount', AT_LEAST_ZERO, currency);
  const setting: SettingDraft = { type: 'fixedPrice', scope, amount, currency };
  if (fields.has('final')) setting.final = fields.boolean('final');
  return setting;
}

function discount(scope: Scope, fields: Fields): SettingDraft {
  const kinds = DISCOUNT_KINDS.filter((kind) => fields.has(kind));
  if (kinds.length !== 1) {
    const given = kinds.length === 0 ? 'none' : kinds.join(' and ');
    refuse(
      `A discount needs exactly one of ${fields.path('percent')}, amount and salePrice, and has ${given}`,
    );
  }
  const [kind] = kinds;
  const setting: SettingDraft = { type: 'discount', scope };
  if (kind === 'percent') {
    setting.percent = fields.decimal(kind, PERCENT_OFF);
    if (fields.has('currency')) setting.currency = fields.currency('currency');
  } else {
    const currency = fields.currency('currency');
    setting[kind] = fields.money(kind, AT_LEAST_ZERO, currency);
    setting.currency = currency;
  }
  if (fields.has('stack')) setting.stack = fields.boolean('stack');
  return setting;
}

/** Checks a scope, and returns it as typed. */
export function parseScope(input: unknown, where: string = 'scope'): Scope {
  if (input === undefined) refuse(`${where} is required. Use {} for the whole catalogue`);
  const scope = checkConditions(input, where, SCOPE_FIELDS);
  if (scope.has('except')) checkConditions(scope.values.except, scope.path('except'), SCOPE_KEYS);
  return input as Scope;
}

function checkConditions(input: unknown, where: string, known: readonly string[]): Fields {
  const fields = new Fields(input, where, 'A scope');
  fields.allowOnly(known, 'a scope key');
  for (const key of SCOPE_KEYS) {
    if (fields.has(key)) checkValues(key, fields.values[key], fields.path(key));
  }
  return fields;
}

function checkValues(key: ScopeKey, input: unknown, path: string): void {
  const values: unknown[] = Array.isArray(input) ? input : [input];
  if (values.length === 0) refuse(`${path} is an empty list. Give it a value, or leave the key out`);
  if (values.length > LIMITS.scopeValues) {
    refuse(`${path} has ${values.length} values, and the limit is ${LIMITS.scopeValues}`);
  }
  for (let index = 0; index < values.length; index++) {
    const fault = faultOf(key, values[index]);
    if (fault) refuse(`${Array.isArray(input) ? `${path}[${index}]` : path} ${fault}`);
  }
}

function faultOf(key: ScopeKey, value: unknown): string | undefined {
  if (typeof value !== 'string') return `must be text, not ${shown(value)}`;
  const text = value.trim();
  if (!text.isWellFormed()) return 'is not valid Unicode text';
  if (key === 'sku' || key === 'channel') {
    if (Buffer.byteLength(text) > LIMITS.keyBytes) return `is longer than ${LIMITS.keyBytes} bytes`;
  } else if (text.length > LIMITS.termLength) return `is longer than ${LIMITS.termLength} characters`;
  if ((key === 'category' ? foldCategory(text) : text) === '') return 'is blank';
  if (key === 'channel' && text.includes(':')) return `must not contain ":", as ${shown(value)} does`;
  return undefined;
}
