import {
  BRANDS,
  CATEGORIES,
  type Catalogue,
  channelName,
  indexOf,
  TAG_LISTS,
} from '../../cli/demo/catalogue.js';
import { marketOf, settingsOf, times } from '../../cli/demo/catalogue-settings.js';
import type { SettingInput } from '../../schemas/setting.js';
import { currencyNumber, minorDigits } from '../../src/pricing/currency.js';
import type { Outcome } from '../expected.js';

/**
 * The peers get the settings as an expert would prepare them, untimed: precedence resolved, categories
 * flattened, names turned into numbers, and amounts in minor units. These are each table's columns,
 * with their values where no setting applies. Every table is keyed by the channel and its own name.
 */
export const RULE_COLUMNS = {
  category: { markup: 0, tax: 0, margin: 0, percent: 0, rate: 0, step: 1, ending: 0, bias: 0 },
  brand: { markup: null, margin: null, percent: 0, amount: 0, excluded: 0 },
  tags: { fee: 0, stack: 0 },
  product: { sale: 0, fixed: 0, contract: 0 },
} as const;
export type RuleTable = keyof typeof RULE_COLUMNS;
export type Rule = Record<string, number | null>;

/** By table and channel, the rule for each key. Only `product` is sparse. */
export type RuleTables = Record<RuleTable, Record<number, Rule>[]>;

const KEY_COUNTS = { category: CATEGORIES.length, brand: BRANDS.length, tags: TAG_LISTS.length, product: 0 };

function digitsOf(channel: number): number {
  return minorDigits(currencyNumber(marketOf(channel).currency));
}

function effectOf(setting: SettingInput, channel: number): Rule {
  const minor = (amount: string | number = 0): number => Math.round(Number(amount) * 10 ** digitsOf(channel));
  switch (setting.type) {
    case 'currency':
      // Minor units for a dollar cent, but for the main rate, which is the statement's parameter.
      return { rate: (marketOf(channel).rate * 10 ** digitsOf(channel)) / 100 };
    case 'exchangeRate':
      return {};
    case 'rounding': {
      const step = minor(setting.step);
      return {
        step,
        ending: minor(setting.ending),
        bias: { down: 0, nearest: step >> 1, up: step - 1 }[setting.mode],
      };
    }
    case 'markup':
    case 'tax':
      return { [setting.type]: Number(setting.percent) };
    case 'floor':
      return { margin: Number(setting.percent) };
    case 'fee':
      return { fee: minor(setting.amount) };
    case 'fixedPrice':
      return { fixed: minor(setting.amount), contract: setting.final ? 1 : 0 };
    case 'exclusion':
      return { excluded: 1 };
    case 'discount':
      if (setting.percent !== undefined)
        return { [setting.stack ? 'stack' : 'percent']: Number(setting.percent) };
      return setting.amount === undefined
        ? { sale: minor(setting.salePrice) }
        : { amount: minor(setting.amount) };
  }
}

function placeOf({ type, scope }: SettingInput, catalogue: Catalogue): { table: RuleTable; keys: number[] } {
  const where = <Item>(items: Item[], matches: (item: Item) => boolean): number[] =>
    items.flatMap((item, key) => (matches(item) ? key : []));
  if (scope.sku) return { table: 'product', keys: [indexOf(catalogue, channelName(0), String(scope.sku))] };
  if (scope.brand) return { table: 'brand', keys: [BRANDS.indexOf(String(scope.brand))] };
  if (scope.tag || type === 'fee') {
    return {
      table: 'tags',
      keys: where(TAG_LISTS, (tags) => !scope.tag || tags.includes(String(scope.tag))),
    };
  }
  const prefix = scope.category ? `${scope.category}/` : '';
  return { table: 'category', keys: where(CATEGORIES, (category) => `${category}/`.startsWith(prefix)) };
}

function precedenceOf({ scope }: SettingInput): number {
  const depth = scope.category ? String(scope.category).split('/').length : 0;
  return (scope.tag ? 100 : 0) + depth * 2 + (scope.channel ? 1 : 0);
}

export function ruleTablesOf(catalogue: Catalogue): RuleTables {
  const blank = (table: RuleTable): Record<number, Rule>[] =>
    times(catalogue.channels, () => ({ ...times(KEY_COUNTS[table], () => ({ ...RULE_COLUMNS[table] })) }));
  const tables = {
    category: blank('category'),
    brand: blank('brand'),
    tags: blank('tags'),
    product: blank('product'),
  };
  for (const setting of settingsOf(catalogue).toSorted(
    (first, second) => precedenceOf(first) - precedenceOf(second),
  )) {
    const { table, keys } = placeOf(setting, catalogue);
    for (const [channel, rules] of tables[table].entries()) {
      if (setting.scope.channel && setting.scope.channel !== channelName(channel)) continue;
      if (setting.type === 'rounding' && setting.currency !== marketOf(channel).currency) continue;
      const effect = effectOf(setting, channel);
      for (const key of keys) rules[key] = { ...RULE_COLUMNS[table], ...rules[key], ...effect };
    }
  }
  return tables;
}

/** A peer's stored minor units, null where excluded, in the form that the exact calculation gives. */
export function outcomeOf(channel: number, regular: number | null, price: number | null): Outcome {
  const digits = digitsOf(channel);
  const amount = (minor: number | null): string | null =>
    minor === null ? null : (minor / 10 ** digits).toFixed(digits);
  const { currency } = marketOf(channel);
  return {
    status: price === null ? 'excluded' : 'priced',
    price: amount(price),
    regularPrice: amount(regular),
    currency,
  };
}
