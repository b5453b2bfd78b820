import { execFile, execFileSync } from 'node:child_process';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { catalogueOf, sizeOf } from '../../cli/demo/catalogue.js';
import { FIRST_RATE, times } from '../../cli/demo/catalogue-settings.js';
import type { Bench, Group } from '../bench.js';
import { type Figures, inParallel, SECOND_RATE } from '../installation.js';
import { time } from '../usage.js';
import { checkPeer, describeMoved, FORMULA_OMITS, type StoredPrice } from './formula.js';
import {
  calculation,
  INPUT_COLUMNS,
  loadTables,
  PRODUCT_MATCH,
  productsIn,
  RULE_MATCH,
  RULE_TABLES,
  sampleQuery,
  withAllRules,
} from './sql.js';

const NOBODY = 65534;
/** fsync and synchronous_commit stay on. It listens only on a socket in its own folder. */
const TUNING = [
  'listen_addresses=',
  'shared_buffers=3GB',
  'work_mem=256MB',
  'max_wal_size=64GB',
  'checkpoint_timeout=1h',
  'wal_buffers=64MB',
];

type Psql = (statements: string) => Promise<string>;

function binaryFolder(): string {
  try {
    return execFileSync('pg_config', ['--bindir'], { encoding: 'utf8' }).trim();
  } catch (cause) {
    throw new Error(
      'This row needs PostgreSQL, with pg_config on the PATH. Install it, or add --skip postgres',
      { cause },
    );
  }
}

async function withScratchServer<Value>(bench: Bench, work: (psql: Psql) => Promise<Value>): Promise<Value> {
  const binaries = binaryFolder();
  const folder = await mkdtemp(bench.newPath('pg'));
  const owner = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (owner) await chown(folder, owner.uid, owner.gid);
  // No PG* variable is passed on, since one could point psql at another server.
  const options = { cwd: folder, env: { PATH: process.env.PATH } };
  const administer = (program: string, ...args: string[]): Buffer =>
    execFileSync(join(binaries, program), ['-D', join(folder, 'data'), ...args], { ...options, ...owner });
  const stop = (): Buffer => administer('pg_ctl', 'stop', '--mode=immediate');

  administer('initdb', '--username=bench', '--auth=trust', '--no-locale', '--no-sync');
  const flags = [...TUNING, `unix_socket_directories=${folder}`].map((setting) => `-c ${setting}`).join(' ');
  administer('pg_ctl', 'start', '--log', join(folder, 'log'), '-o', flags);
  process.prependOnceListener('exit', stop);
  try {
    return await work(async (statements) => {
      const args = ['-XqAt', '-v', 'ON_ERROR_STOP=1', '-h', folder, '-U', 'bench', 'postgres'];
      const session = promisify(execFile)(join(binaries, 'psql'), args, options);
      session.child.stdin?.end(statements);
      return (await session).stdout.trim();
    });
  } finally {
    process.off('exit', stop);
    stop();
    await rm(folder, { recursive: true, force: true });
  }
}

/** Half-empty pages let each new row version stay on its page, so that the index is not touched. */
function createChannel(channel: number): string {
  const from = withAllRules(productsIn(channel));
  const first = calculation({
    rate: FIRST_RATE,
    hasProductRule: true,
    kept: INPUT_COLUMNS,
    from,
    fence: 'OFFSET 0',
  });
  return `CREATE TABLE prices_${channel} WITH (fillfactor = 48) AS SELECT *, regular AS old_regular, price AS old_price FROM (${first}) first;
    ALTER TABLE prices_${channel} ADD PRIMARY KEY (product); VACUUM (FREEZE, ANALYZE) prices_${channel};`;
}

/** The few prices with a rule of their own get a second statement, which spares all others an outer join. */
function updateChannel(channel: number): string {
  const assign = (hasProductRule: boolean): string =>
    `(regular, price) = (${calculation({ rate: SECOND_RATE, hasProductRule, fence: 'OFFSET 0' })})`;
  const matches = `p.channel = ${channel} AND ${RULE_MATCH}`;
  return `BEGIN;
    UPDATE prices_${channel} p SET old_regular = regular, old_price = price, ${assign(false)} FROM ${RULE_TABLES} WHERE ${matches};
    UPDATE prices_${channel} p SET ${assign(true)} FROM ${RULE_TABLES}, by_product s WHERE ${matches} AND ${PRODUCT_MATCH};
    COMMIT;`;
}

async function timeUpdate(bench: Bench, psql: Psql): Promise<Figures> {
  const catalogue = catalogueOf(bench.peerSize(10_000_000));
  const channels = times(catalogue.channels, (channel) => channel);
  // One UPDATE uses one core, so each channel is a table and each core has a session.
  const eachChannel = (statementsOf: (channel: number) => string): Promise<void> =>
    inParallel(availableParallelism(), channels, (channel) => psql(statementsOf(channel)));

  await loadTables(bench, catalogue, psql, (table, file) =>
    psql(`\\copy ${table} FROM '${file}' CSV\nANALYZE ${table}`),
  );
  await eachChannel(createChannel);
  await psql(
    `CREATE VIEW prices AS ${channels.map((channel) => `TABLE prices_${channel}`).join(' UNION ALL ')}; CHECKPOINT`,
  );

  const { milliseconds } = await time(() => eachChannel(updateChannel));

  const read = async (indexes: number[]): Promise<StoredPrice[]> =>
    JSON.parse(
      await psql(
        `SELECT json_agg(json_build_array(place, regular, price)) FROM (${sampleQuery('prices', catalogue, indexes)}) sample`,
      ),
    );
  const moved = Number(await psql('SELECT count(*) FROM prices WHERE price <> old_price'));
  return {
    milliseconds,
    count: sizeOf(catalogue),
    diskBytes: Number(await psql("SELECT pg_database_size('postgres')")),
    checked: await checkPeer(catalogue, read),
    notes: [
      `PostgreSQL ${await psql('SHOW server_version')}, fsync on, a session for each core; ${describeMoved(moved, catalogue)}`,
      `${FORMULA_OMITS}; also the checkpoint and vacuum that follow`,
    ],
  };
}

export const postgres: Group = {
  name: 'peer-postgres',
  rows: ['postgres'],
  run: (bench) =>
    bench.row(
      'postgres',
      'the rate job as an UPDATE with rule joins for each channel, keeping the old prices',
      () => withScratchServer(bench, (psql) => timeUpdate(bench, psql)),
    ),
};
