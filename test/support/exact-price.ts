import currencyCodes from 'currency-codes';
import type { Scope } from '../../schemas/scope.js';
import type { Setting, SettingOf, SettingType } from '../../schemas/setting.js';

/*
 * docs/pricing.md, step by step, in exact fractions. It is slow on purpose and shares no code with
 * src/pricing, so that the two can be checked against each other.
 */

export interface ExactInputs {
  channel: string;
  sku: string;
  basePrice: string;
  baseCurrency: string;
  cost?: string | null;
  brand?: string | null;
  categories?: readonly string[] | null;
  tags?: readonly string[] | null;
}

export interface ExactResult {
  status: 'priced' | 'excluded' | 'unpriced';
  currency: string;
  price: string | null;
  regularPrice: string | null;
}

type Ratio = readonly [bigint, bigint];

function ratio(decimal: string): Ratio {
  const [integer, decimals = ''] = decimal.split('.');
  return [BigInt(integer + decimals), 10n ** BigInt(decimals.length)];
}

const multiply = (a: Ratio, b: Ratio): Ratio => [a[0] * b[0], a[1] * b[1]];
const add = (a: Ratio, b: Ratio): Ratio => [a[0] * b[1] + b[0] * a[1], a[1] * b[1]];
const lesser = (...amounts: bigint[]): bigint => amounts.sort((a, b) => Number(a - b))[0];
const onePlus = (percent: string): Ratio => add([1n, 1n], multiply(ratio(percent), [1n, 100n]));
const roundHalfUp = ([top, bottom]: Ratio): bigint =>
  top / bottom + (2n * (top % bottom) >= bottom ? 1n : 0n);
const roundUp = ([top, bottom]: Ratio): bigint => top / bottom + (top % bottom > 0n ? 1n : 0n);
const fourDecimals = (decimal: string): Ratio => [
  roundHalfUp(multiply(ratio(decimal), [10_000n, 1n])),
  10_000n,
];

const folded = (text: string): string => text.trim().normalize('NFC').replace(/İ|ı/g, 'i').toLowerCase();
const partsOf = (path: string): string[] => path.split(/>|\//).map(folded).filter(Boolean);
const listOf = (values: string | string[]): string[] => (typeof values === 'string' ? [values] : values);

function covers(path: string, price: ExactInputs): boolean {
  const wanted = partsOf(path);
  return (price.categories ?? []).map(partsOf).some((own) => wanted.every((part, at) => own[at] === part));
}

const HAS: Record<string, (value: string, price: ExactInputs) => boolean> = {
  channel: (value, price) => folded(value) === folded(price.channel),
  sku: (value, price) => value.trim() === price.sku.trim(),
  brand: (value, price) => folded(value) === folded(price.brand ?? ''),
  tag: (value, price) => (price.tags ?? []).some((tag) => folded(tag) === folded(value)),
  category: covers,
};

export function inScope(price: ExactInputs, { except = {}, ...conditions }: Scope): boolean {
  const holds = (keys: Omit<Scope, 'except'>): boolean[] =>
    Object.entries(keys)
      .filter(([, values]) => values !== undefined)
      .map(([key, values]) => listOf(values).some((value) => HAS[key](value, price)));
  return holds(conditions).every(Boolean) && !holds(except).some(Boolean);
}

function precedence({ scope, priority = 0, id }: Setting, price: ExactInputs): number[] {
  const depths = listOf(scope.category ?? []).map((path) => (covers(path, price) ? partsOf(path).length : 0));
  const names = (values: unknown): number => (values === undefined ? 0 : 1);
  const depth = depths.reduce((a, b) => Math.max(a, b), 0);
  return [priority, names(scope.sku), names(scope.tag), names(scope.brand), depth, names(scope.channel), id];
}

/** The settings that match, the best first. */
function matching(price: ExactInputs, settings: Iterable<Setting>): Setting[] {
  return [...settings]
    .filter(({ scope }) => inScope(price, scope))
    .map((setting) => ({ setting, order: precedence(setting, price) }))
    .sort((a, b) => b.order.map((value, at) => value - a.order[at]).find((gap) => gap !== 0) ?? 0)
    .map(({ setting }) => setting);
}

function rateBetween(base: string, selling: string, rates: SettingOf<'exchangeRate'>[]): Ratio | undefined {
  const direct = (a: string, b: string): Ratio | undefined => {
    const winner = rates.find(({ from, to }) => (from === a && to === b) || (from === b && to === a));
    if (!winner) return undefined;
    const [top, bottom] = ratio(winner.rate);
    return winner.from === a ? [top, bottom] : [bottom, top];
  };
  if (base === selling) return [1n, 1n];
  const crossings = rates
    .flatMap(({ from, to }) => [from, to])
    .sort()
    .map((via) => {
      const [first, second] = [direct(base, via), direct(via, selling)];
      return first && second && multiply(first, second);
    });
  return direct(base, selling) ?? crossings.find(Boolean);
}

export function exactPrice(price: ExactInputs, settings: Iterable<Setting>): ExactResult {
  const matches = matching(price, settings);
  const currency = matches.find((setting) => setting.type === 'currency')?.currency ?? price.baseCurrency;
  const all = <Type extends SettingType>(type: Type): SettingOf<Type>[] =>
    matches.filter(
      (setting): setting is SettingOf<Type> =>
        setting.type === type && (!('currency' in setting) || (setting.currency ?? currency) === currency),
    );

  const digits = currencyCodes.code(currency)?.digits ?? 2;
  const scale = 10n ** BigInt(digits);
  const minor = (decimal: string): bigint => roundHalfUp(multiply(ratio(decimal), [scale, 1n]));
  const text = (units: bigint): string =>
    digits === 0 ? `${units}` : `${units / scale}.${`${units % scale}`.padStart(digits, '0')}`;
  const priced = (now: bigint, regular: bigint): ExactResult => ({
    status: 'priced',
    currency,
    price: text(now),
    regularPrice: text(regular),
  });
  const noPrice = (status: ExactResult['status']): ExactResult => ({
    status,
    currency,
    price: null,
    regularPrice: null,
  });

  // Step 1
  if (all('exclusion').length > 0) return noPrice('excluded');
  const fixed = all('fixedPrice').at(0);
  if (fixed?.final) return priced(minor(fixed.amount), minor(fixed.amount));

  // Steps 2 and 3
  const rate = rateBetween(price.baseCurrency, currency, all('exchangeRate'));
  if (!rate) return noPrice('unpriced');
  const gross = (amount: string, percent: string): Ratio => {
    const net = multiply(multiply(fourDecimals(amount), rate), onePlus(percent));
    const withFee = add(net, ratio(all('fee').at(0)?.amount ?? '0'));
    return multiply(multiply(withFee, onePlus(all('tax').at(0)?.percent ?? '0')), [scale, 1n]);
  };

  // Step 4
  const rounding = all('rounding').at(0);
  const step = rounding ? minor(rounding.step) : 1n;
  const first = minor(rounding?.ending ?? '0') || step;
  const below = (x: bigint): bigint | undefined => (x < first ? undefined : x - ((x - first) % step));
  const above = (x: bigint): bigint => (x <= first ? first : first + roundUp([x - first, step]) * step);
  const end = (x: bigint): bigint => {
    const lower = below(x);
    if (x === 0n) return x;
    if (rounding?.mode === 'down') return lower ?? x;
    return rounding?.mode === 'nearest' && lower !== undefined && x - lower < above(x) - x ? lower : above(x);
  };

  // Steps 5 and 6
  const floor = all('floor').at(0);
  const least = floor && typeof price.cost === 'string' ? roundUp(gross(price.cost, floor.percent)) : 0n;
  const lift = (x: bigint): bigint => (x < least ? above(least) : x);
  const markup = all('markup').at(0)?.percent ?? '0';
  const regular = lift(fixed ? minor(fixed.amount) : end(roundHalfUp(gross(price.basePrice, markup))));
  if (regular >= 10n ** 11n * scale) return noPrice('unpriced');

  // Step 7
  const after = ({ percent, amount, salePrice = '' }: SettingOf<'discount'>, x: bigint): bigint => {
    if (percent !== undefined) return roundHalfUp(multiply([x, 1n], onePlus(`-${percent}`)));
    if (amount !== undefined) return x > minor(amount) ? x - minor(amount) : 0n;
    return lesser(minor(salePrice), x);
  };
  const competing = all('discount')
    .filter(({ stack }) => !stack)
    .sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0) || Number(after(a, regular) - after(b, regular)));
  let now = regular;
  let lastToLower: SettingOf<'discount'> | undefined;
  for (const discount of [...competing.slice(0, 1), ...all('discount').filter(({ stack }) => stack)]) {
    if (after(discount, now) < now) lastToLower = discount;
    now = after(discount, now);
  }

  // Steps 8 and 9
  const ending = below(now);
  const takesEnding = lastToLower !== undefined && lastToLower.salePrice === undefined;
  if (takesEnding && ending !== undefined && (now - ending) * 100n <= regular * 2n) now = ending;
  return priced(lesser(lift(now), regular), regular);
}
