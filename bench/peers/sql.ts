import { type Catalogue, chunksOf, productOf, skuOf } from '../../cli/demo/catalogue.js';
import type { Bench } from '../bench.js';
import { formula, SQL } from './formula.js';
import { RULE_COLUMNS, type RuleTable, ruleTablesOf } from './rule-tables.js';

/** Creates the tables `products` and `by_*`, and fills each through `copy`, which gets a CSV file. */
export async function loadTables(
  bench: Bench,
  catalogue: Catalogue,
  run: (statement: string) => Promise<unknown>,
  copy: (table: string, file: string) => Promise<unknown>,
): Promise<void> {
  const load = async (table: string, columns: string, lines: Iterable<string>): Promise<void> => {
    await run(`CREATE TABLE ${table} (${columns})`);
    await bench.withFile(`${table}.csv`, lines, (file) => copy(table, file));
  };
  await load(
    'products',
    'product int, base int, cost int, brand smallint, category smallint, tags smallint, sku text',
    chunksOf(catalogue.products, (product) => {
      const { baseCents, costCents, brand, category, tags } = productOf(catalogue, product);
      return `${product},${baseCents},${costCents},${brand},${category},${tags},${skuOf(catalogue, product)}\n`;
    }),
  );
  for (const [table, channels] of Object.entries(ruleTablesOf(catalogue))) {
    const columns = Object.keys(RULE_COLUMNS[table as RuleTable]);
    const key = `channel smallint, ${table} ${table === 'product' ? 'int' : 'smallint'}`;
    const lines = channels.map((rules, channel) =>
      Object.entries(rules)
        .map(([value, rule]) => `${[channel, value, ...columns.map((column) => rule[column])]}\n`)
        .join(''),
    );
    await load(`by_${table}`, `${key}, ${columns.map((column) => `${column} float8`)}`, lines);
  }
}

export const RULE_TABLES = 'by_category c, by_brand b, by_tags t';
export const RULE_MATCH: string = Object.entries({ c: 'category', b: 'brand', t: 'tags' })
  .map(([rule, key]) => `${rule}.channel = p.channel AND ${rule}.${key} = p.${key}`)
  .join(' AND ');
export const PRODUCT_MATCH = 's.channel = p.channel AND s.product = p.product';

interface Calculation {
  rate: string;
  hasProductRule: boolean;
  /** Columns of `p` to put before the results `regular` and `price`. */
  kept?: string[];
  /** The first stage's FROM clause. Without one, the query is correlated with an outer statement. */
  from?: string;
  /** Put after each stage, to keep a planner from copying expressions into the next. */
  fence?: string;
}

/** The formula as nested queries, one for each stage. */
export function calculation({ rate, hasProductRule, kept = [], from = '', fence = '' }: Calculation): string {
  const [first, ...later] = formula(SQL, rate, hasProductRule).map((stage) =>
    Object.entries(stage).map(([name, expression]) => `${expression} AS ${name}`),
  );
  const start = `SELECT ${[...kept.map((column) => `p.${column}`), 'b.excluded', ...first]} ${from}`;
  const staged = later.reduce((inner, stage) => `SELECT *, ${stage} FROM (${inner} ${fence}) stage`, start);
  const results = ['regular', 'price'].map(
    (name) => `CASE WHEN excluded = 0 THEN new_${name}::int END AS ${name}`,
  );
  return `SELECT ${[...kept, ...results]} FROM (${staged}) stage`;
}

/** Joins `source` to all four rule tables, as `calculation` expects with a product rule. */
export function withAllRules(source: string): string {
  return `FROM ${source} p LEFT JOIN by_product s ON ${PRODUCT_MATCH}, ${RULE_TABLES} WHERE ${RULE_MATCH}`;
}

export const INPUT_COLUMNS: string[] = [
  'product',
  'base',
  'cost',
  'channel',
  'brand',
  'category',
  'tags',
  'sku',
];

export function productsIn(channel: number): string {
  return `(SELECT *, ${channel}::smallint AS channel FROM products)`;
}

/** Rows for `checkPeer`. */
export function sampleQuery(table: string, { products }: Catalogue, indexes: number[]): string {
  const wanted = indexes.map((index) => `(${index}, ${Math.floor(index / products)}, ${index % products})`);
  return `SELECT place, regular, price FROM ${table} JOIN (VALUES ${wanted}) wanted (place, channel, product) USING (channel, product)`;
}
