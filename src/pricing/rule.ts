import { crc32 } from 'node:zlib';
import type { Setting, SettingOf } from '../../schemas/setting.js';
import { groupBy } from '../collections.js';
import { currencyNumber } from './currency.js';
import { minorPerMajor, parseAmount } from './decimal.js';
import { type Factor, factorOf, ONE, percentFactor } from './factor.js';
import { fractionOf, inverse } from './fraction.js';
import { depthOf, rankOf } from './precedence.js';
import { type Selector, selectorOf } from './selector.js';

/* What a rule does. Those before `CURRENCY` have a single winner for each price. */
export const MARKUP = 0;
export const FEE = 1;
export const TAX = 2;
export const ROUNDING = 3;
export const FIXED_PRICE = 4;
export const FLOOR = 5;
export const EXCLUSION = 6;
export const CURRENCY = 7;
export const EXCHANGE_RATE = 8;
export const DISCOUNT = 9;
export const STACKED_DISCOUNT = 10;

const ROLES = {
  markup: MARKUP,
  fee: FEE,
  tax: TAX,
  rounding: ROUNDING,
  fixedPrice: FIXED_PRICE,
  floor: FLOOR,
  exclusion: EXCLUSION,
  currency: CURRENCY,
  exchangeRate: EXCHANGE_RATE,
  discount: DISCOUNT,
} as const;

/* The variants of a rounding, of a fixed price and of a discount. */
const NEAREST = 0;
export const UP = 1;
export const DOWN = 2;
export const FINAL = 3;
export const PERCENT_OFF = 4;
export const AMOUNT_OFF = 5;
export const SALE_PRICE = 6;

const MODES = { nearest: NEAREST, up: UP, down: DOWN } as const;

export const ANY_CURRENCY = 0;

const RULES = new WeakMap<Setting, Rule>();

/**
 * A setting in the form that prices are calculated from. Every type has the same fields, with values
 * that do nothing where they do not apply, so that the calculation needs few branches.
 */
export class Rule {
  role: number = MARKUP;
  variant: number = NEAREST;
  id = 0;
  /** Without the depth of its categories, unless it comes from `byDepth`. */
  rank: number = Number.NEGATIVE_INFINITY;
  priority = 0;
  /** The only selling currency that it applies to. For a `currency` setting, the one that it chooses. */
  currency: number = ANY_CURRENCY;
  /** Of a markup, tax, floor, percent discount or rate. */
  factor: Factor = ONE;
  /** Ten-thousandths for a fee, and otherwise minor units. For a rounding, its step. */
  amount = 0;
  ending = 0;
  /** Of a discount's id and terms. */
  hash = 0;
  from = 0;
  to = 0;
  /** A rate from `to` to `from`. */
  reverse: Factor = ONE;
  selector: Selector = {};
  setting: Setting | undefined = undefined;
  /** Rules with the same contest compete for every price that both match. */
  contest = '';
  private depths: Rule[] | undefined = undefined;

  static of(setting: Setting): Rule {
    let rule = RULES.get(setting);
    if (!rule) {
      rule = compile(setting);
      RULES.set(setting, rule);
    }
    return rule;
  }

  /** A rule for each depth of the setting's categories, so that a rule has one rank wherever it matches. */
  static byDepth(setting: Setting): Rule[] {
    const rule = Rule.of(setting);
    rule.depths ??= splitByDepth(rule);
    return rule.depths;
  }

  appliesIn(currency: number): boolean {
    return this.currency === ANY_CURRENCY || this.currency === currency;
  }
}

/** Stands in where no setting matches. It changes nothing, and every rule outranks it. */
export const NO_RULE: Rule = new Rule();

export function byPrecedence(a: Rule, b: Rule): number {
  return b.rank - a.rank || b.id - a.id;
}

function splitByDepth(rule: Rule): Rule[] {
  const { priority, selector } = rule;
  if (!selector.category) return [rule];
  return Array.from(groupBy(selector.category, depthOf), ([depth, category]) =>
    Object.assign(new Rule(), rule, {
      selector: { ...selector, category },
      rank: rankOf(priority, selector, depth),
    }),
  );
}

function compile(setting: Setting): Rule {
  const rule = new Rule();
  rule.setting = setting;
  rule.role = ROLES[setting.type];
  rule.id = setting.id;
  rule.priority = setting.priority ?? 0;
  rule.selector = selectorOf(setting.scope);
  rule.rank = rankOf(rule.priority, rule.selector, 0);
  if ('currency' in setting && setting.currency) rule.currency = currencyNumber(setting.currency);
  switch (setting.type) {
    case 'markup':
    case 'tax':
    case 'floor':
      rule.factor = percentFactor(setting.percent, 1n);
      break;
    case 'fee':
      rule.amount = tenThousandths(setting.amount);
      break;
    case 'rounding':
      rule.amount = minorUnits(setting.step, rule.currency);
      rule.ending = minorUnits(setting.ending ?? '0', rule.currency);
      rule.variant = MODES[setting.mode];
      break;
    case 'fixedPrice':
      rule.amount = minorUnits(setting.amount, rule.currency);
      if (setting.final) rule.variant = FINAL;
      break;
    case 'exchangeRate':
      rule.from = currencyNumber(setting.from);
      rule.to = currencyNumber(setting.to);
      rule.factor = factorOf(fractionOf(setting.rate));
      rule.reverse = factorOf(inverse(rule.factor.exact));
      break;
    case 'discount':
      compileDiscount(setting, rule);
  }
  rule.contest = `${rule.role} ${rule.currency} ${Math.min(rule.from, rule.to)} ${Math.max(rule.from, rule.to)}`;
  return rule;
}

function compileDiscount({ percent, amount, salePrice, stack }: SettingOf<'discount'>, rule: Rule): void {
  if (stack) rule.role = STACKED_DISCOUNT;
  if (percent !== undefined) {
    rule.variant = PERCENT_OFF;
    rule.factor = percentFactor(percent, -1n);
  } else {
    rule.variant = amount === undefined ? SALE_PRICE : AMOUNT_OFF;
    rule.amount = minorUnits(amount ?? salePrice ?? '', rule.currency);
  }
  const { numerator, denominator } = rule.factor.exact;
  rule.hash = crc32(`${rule.id} ${rule.variant} ${rule.amount} ${numerator}/${denominator}`) | 0;
}

function tenThousandths(decimal: string): number {
  const amount = parseAmount(decimal);
  if (amount === undefined) throw new Error(`A setting holds the invalid amount "${decimal}"`);
  return amount;
}

function minorUnits(decimal: string, currency: number): number {
  return tenThousandths(decimal) / (10_000 / minorPerMajor(currency));
}
