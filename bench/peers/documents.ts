import { type Catalogue, productOf, skuOf } from '../../cli/demo/catalogue.js';
import { FIRST_RATE } from '../../cli/demo/catalogue-settings.js';
import { C_LIKE, formula } from './formula.js';
import { RULE_COLUMNS, ruleTablesOf } from './rule-tables.js';

/** A price as the cluster's peers store it. Amounts are minor units. */
export interface PriceDocument {
  channel: number;
  product: number;
  sku: string;
  brand: number;
  category: number;
  tags: number;
  base: number;
  cost: number;
  regular: number | null;
  price: number | null;
}

/** Statements in Painless or JavaScript that reprice the document `p` by the rule tables in `params`. */
export function scriptOf(declare: { any: string; number: string }): string {
  const rules = Object.entries({ c: 'category', b: 'brand', t: 'tags', own: 'product' }).map(
    ([name, table]) => `${declare.any} ${name} = params.${table}[p.channel]['' + p.${table}];`,
  );
  const steps = formula(C_LIKE, 'params.rate')
    .flatMap((stage) => Object.entries(stage))
    .map(([name, expression]) => `${declare.number} ${name} = ${expression};`);
  const results = ['regular', 'price'].map(
    (name) =>
      `p.old_${name} = p.${name}; if (b.excluded > 0) { p.${name} = null; } else { p.${name} = new_${name}; }`,
  );
  return [...rules, `${declare.any} s = own == null ? params.none : own;`, ...steps, ...results].join('\n');
}

export function scriptParameters(catalogue: Catalogue, rate: string): Record<string, unknown> {
  return { ...ruleTablesOf(catalogue), none: RULE_COLUMNS.product, rate: Number(rate) };
}

/** Reprices a document in place. */
export function repricer(catalogue: Catalogue, rate: string): (price: PriceDocument) => void {
  const script = new Function('params', 'p', scriptOf({ any: 'const', number: 'const' }));
  return script.bind(undefined, scriptParameters(catalogue, rate));
}

/** Makes each price's document as it is at the first rate. */
export function documentMaker(catalogue: Catalogue): (index: number) => PriceDocument {
  const reprice = repricer(catalogue, FIRST_RATE);
  return (index) => {
    const product = index % catalogue.products;
    const { baseCents: base, costCents: cost, ...attributes } = productOf(catalogue, product);
    const channel = Math.floor(index / catalogue.products);
    const document = {
      channel,
      product,
      sku: skuOf(catalogue, product),
      ...attributes,
      base,
      cost,
      regular: null,
      price: null,
    };
    reprice(document);
    return document;
  };
}
