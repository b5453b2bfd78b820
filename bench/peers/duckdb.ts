import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { catalogueOf, sizeOf } from '../../cli/demo/catalogue.js';
import { FIRST_RATE } from '../../cli/demo/catalogue-settings.js';
import type { Bench, Group } from '../bench.js';
import { type Figures, SECOND_RATE } from '../installation.js';
import { diskBytesOf, measure } from '../usage.js';
import { checkPeer, describeMoved, FORMULA_OMITS, type StoredPrice } from './formula.js';
import { calculation, INPUT_COLUMNS, loadTables, sampleQuery, withAllRules } from './sql.js';

/** As much of `@duckdb/node-api` as is used here, so that type checks pass where it is not installed. */
interface Connection {
  runAndReadAll(statement: string): Promise<{ getRows(): unknown[][] }>;
  closeSync(): void;
}
interface DuckDb {
  version(): string;
  DuckDBInstance: { create(file: string): Promise<{ connect(): Promise<Connection>; closeSync(): void }> };
}

function loadDuckDb(): DuckDb {
  const folder = fileURLToPath(new URL('.', import.meta.url));
  if (!existsSync(join(folder, 'node_modules/@duckdb/node-api'))) {
    execFileSync('npm', ['ci', '--prefix', folder], { stdio: ['ignore', 2, 2] });
  }
  return createRequire(import.meta.url)('@duckdb/node-api');
}

function repriced(kept: string[]): string {
  return calculation({ rate: SECOND_RATE, hasProductRule: true, kept, from: withAllRules('prices') });
}

async function compare(bench: Bench, folder: string, connection: Connection, version: string): Promise<void> {
  const catalogue = catalogueOf(bench.options.prices);
  const run = async (statement: string): Promise<unknown[][]> =>
    (await connection.runAndReadAll(statement)).getRows();

  await loadTables(bench, catalogue, run, (table, file) =>
    run(`COPY ${table} FROM '${file}' (HEADER false)`),
  );
  const channels = `(SELECT *, number::smallint AS channel FROM products, range(${catalogue.channels}) numbers (number))`;
  const first = calculation({
    rate: FIRST_RATE,
    hasProductRule: true,
    kept: INPUT_COLUMNS,
    from: withAllRules(channels),
  });
  await run(
    `CREATE TABLE prices AS SELECT *, regular AS old_regular, price AS old_price FROM (${first}); CHECKPOINT`,
  );

  const timeStatement = async (
    statement: string,
    table: string,
    moved: string,
    notes: string[],
  ): Promise<Figures> => {
    const { usage } = await measure({ duckdb: process.pid }, () => run(statement));
    const [[count]] = await run(`SELECT count(*) FROM ${moved}`);
    return {
      ...usage,
      count: sizeOf(catalogue),
      diskBytes: await diskBytesOf(folder),
      checked: await checkPeer(
        catalogue,
        async (indexes) => (await run(sampleQuery(table, catalogue, indexes))) as StoredPrice[],
      ),
      notes: [
        `DuckDB ${version}, committed to a file; ${describeMoved(Number(count), catalogue)}`,
        FORMULA_OMITS,
        ...notes,
      ],
    };
  };

  await bench.row('duckdb-rewrite', 'the rate job as a new table of keys and prices beside the old', () =>
    timeStatement(
      `CREATE TABLE repriced AS ${repriced(['channel', 'product'])}`,
      'repriced',
      'repriced JOIN prices USING (channel, product) WHERE repriced.price <> prices.price',
      ['Also leaves out: writes that arrive meanwhile, which the new table misses'],
    ),
  );
  await run('DROP TABLE IF EXISTS repriced; CHECKPOINT');
  await bench.row('duckdb', 'the rate job as one UPDATE with rule joins, keeping the old prices', () =>
    timeStatement(
      `UPDATE prices SET old_regular = prices.regular, old_price = prices.price, regular = n.regular, price = n.price
       FROM (${repriced(['rowid'])}) n (place) WHERE prices.rowid = n.place`,
      'prices',
      'prices WHERE price <> old_price',
      [],
    ),
  );
}

export const duckdb: Group = {
  name: 'peer-duckdb',
  rows: ['duckdb', 'duckdb-rewrite'],
  run: async (bench) => {
    const { DuckDBInstance, version } = loadDuckDb();
    const folder = await mkdtemp(bench.newPath('duckdb'));
    const instance = await DuckDBInstance.create(join(folder, 'prices.duckdb'));
    const connection = await instance.connect();
    try {
      await compare(bench, folder, connection, version());
    } finally {
      connection.closeSync();
      instance.closeSync();
      await rm(folder, { recursive: true, force: true });
    }
  },
};
