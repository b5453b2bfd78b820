import { type Catalogue, sizeOf } from '../../cli/demo/catalogue.js';
import { mainRate, settingsOf } from '../../cli/demo/catalogue-settings.js';
import { formatCount } from '../../cli/output.js';
import { Expected } from '../expected.js';
import { SECOND_RATE } from '../installation.js';
import { outcomeOf } from './rule-tables.js';

/** How SQL, Painless and JavaScript differ, as far as the formula goes. */
export interface Dialect {
  floor: string;
  ceil: string;
  min: string;
  max: string;
  and: string;
  when(condition: string, then: string, otherwise: string): string;
  orElse(value: string, fallback: string): string;
}

export const SQL: Dialect = {
  floor: 'floor',
  ceil: 'ceil',
  min: 'least',
  max: 'greatest',
  and: 'AND',
  when: (condition, then, otherwise) => `CASE WHEN ${condition} THEN ${then} ELSE ${otherwise} END`,
  orElse: (value, fallback) => `coalesce(${value}, ${fallback})`,
};

export const C_LIKE: Dialect = {
  floor: 'Math.floor',
  ceil: 'Math.ceil',
  min: 'Math.min',
  max: 'Math.max',
  and: '&&',
  when: (condition, then, otherwise) => `(${condition} ? ${then} : ${otherwise})`,
  orElse: (value, fallback) => `(${value} == null ? ${fallback} : ${value})`,
};

export type Stage = Record<string, string>;

/**
 * The calculation in floats, in stages that each use only the names of earlier ones. It reads the price
 * `p` and its rules by category `c`, brand `b`, tags `t` and product `s`, and ends with `new_regular`
 * and `new_price`. Exclusion is left to the caller. The small constants keep an exact tie from falling
 * on the wrong side.
 */
export function formula(
  { floor, ceil, min, max, and, when, orElse }: Dialect,
  rate: string,
  hasProductRule = true,
): Stage[] {
  const gross = (amount: string, percent: string): string =>
    `(p.${amount} * c.rate * ${rate} * (1 + ${orElse(`b.${percent}`, `c.${percent}`)} / 100.0) + t.fee) * (1 + c.tax / 100.0)`;
  const round = (value: string): string => `${floor}(${value} + 0.5000001)`;
  const allowed = (value: string): string => `${floor}((${value} - ending) / step) * step + ending`;
  const lift = (value: string): string => when(`${value} < lowest`, allowed('lowest + step - 1'), value);
  const ifProductRule = (condition: string, then: string, otherwise: string): string =>
    hasProductRule ? when(condition, then, otherwise) : otherwise;
  const isWorthMoving = `reduced < plain ${and} below > 0 ${and} (reduced - below) * 50 <= plain`;
  const moved = when(isWorthMoving, 'below', 'reduced');
  return [
    {
      biased: `${round(gross('base', 'markup'))} + c.bias`,
      lowest: `${ceil}(${gross('cost', 'margin')} - 0.0000001)`,
      share: `1 - ${max}(b.percent, c.percent) / 100.0`,
      ...{ step: 'c.step', ending: 'c.ending', amount: 'b.amount', stack: 't.stack' },
      ...(hasProductRule && { sale: 's.sale', fixed: 's.fixed', contract: 's.contract' }),
    },
    { ended: ifProductRule('fixed > 0', 'fixed', allowed('biased')) },
    { plain: lift('ended') },
    { best: `${min}(${round('plain * share')}, ${max}(plain - amount, 0.0))` },
    {
      reduced: round(`${ifProductRule(`sale > 0 ${and} sale < best`, 'sale', 'best')} * (1 - stack / 100.0)`),
    },
    { below: allowed('reduced') },
    { moved: ifProductRule(`sale > 0 ${and} sale <= best ${and} sale <= reduced`, 'reduced', moved) },
    {
      new_regular: ifProductRule('contract > 0', 'fixed', 'plain'),
      new_price: ifProductRule('contract > 0', 'fixed', `${min}(plain, ${lift('moved')})`),
    },
  ];
}

export const FORMULA_OMITS: string =
  'Leaves out: precedence and scope matching (prepared untimed), exact arithmetic (floats), the guard, progress, and all history but the previous price';

/** A peer's stored price: its index in the catalogue, then the regular price and the price in minor units. */
export type StoredPrice = [index: number, regular: number | null, price: number | null];

/** Checks a sample of a peer's prices, after its move to the second rate. Returns how many. */
export async function checkPeer(
  catalogue: Catalogue,
  read: (indexes: number[]) => Promise<StoredPrice[]>,
): Promise<number> {
  const expected = new Expected(catalogue, settingsOf(catalogue).with(0, mainRate(SECOND_RATE)));
  const indexes = expected.sample();
  const stored = new Map((await read(indexes)).map((price) => [price[0], price]));
  for (const index of indexes) {
    const price = stored.get(index);
    expected.check(index, price && outcomeOf(Math.floor(index / catalogue.products), price[1], price[2]));
  }
  return indexes.length;
}

export function describeMoved(moved: number, catalogue: Catalogue): string {
  return `${formatCount(moved)} of ${formatCount(sizeOf(catalogue))} prices moved`;
}
