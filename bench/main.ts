import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { wholeNumber } from '../cli/options.js';
import { formatCount, formatDuration, print, warn } from '../cli/output.js';
import { stopSignal } from '../cli/stop-signal.js';
import { Bench } from './bench.js';
import { GROUPS } from './groups.js';
import { describeMachine, describeResults, perSecond, ratiosOf } from './results.js';
import { time } from './usage.js';

interface Flags {
  prices: number;
  peerPrices?: number;
  only?: string[];
  skip?: string[];
  json?: string;
}

/** A row's name stands for itself, and a group's for all its rows. */
function rowNames(list: string): string[] {
  return list.split(',').flatMap((name) => {
    if (GROUPS.some((group) => group.rows.includes(name))) return name;
    const rows = GROUPS.find((group) => group.name === name)?.rows;
    if (!rows) throw new InvalidArgumentError(`No row or group is called ${name}; --help lists them.`);
    return rows;
  });
}

const flags = new Command('npm run bench --')
  .option('--prices <count>', 'the size of the catalogue', wholeNumber(1000, 70_000_000), 10_000_000)
  .option(
    '--peer-prices <count>',
    'the size for the slow peers, instead of their own limits',
    wholeNumber(1000),
  )
  .option('--only <names>', 'run only these rows or groups, separated by commas', rowNames)
  .option('--skip <names>', 'leave out these rows or groups', rowNames)
  .option('--json <file>', 'also write the results to this file')
  .addHelpText(
    'after',
    `\nGroups and their rows:\n${GROUPS.map(({ name, rows }) => `  ${name}: ${rows.join(' ')}`).join('\n')}`,
  )
  .parse()
  .opts<Flags>();

const folder = mkdtempSync(join(tmpdir(), 'reprice-bench-'));
// PostgreSQL refuses to run as root, and the user that it runs as instead has to reach its own folder.
chmodSync(folder, 0o711);
process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
void stopSignal().then(() => process.exit(1));

const rows = (flags.only ?? GROUPS.flatMap((group) => group.rows)).filter(
  (row) => !flags.skip?.includes(row),
);
const bench = new Bench({ ...flags, folder, chosen: new Set(rows) });
const machine = describeMachine();
print(`${formatCount(flags.prices)} prices on ${machine}`);

if (flags.json) {
  const file = flags.json;
  const save = (): void => {
    const results = bench.results.map((result) => ({ ...result, perSecond: perSecond(result) }));
    const document = {
      prices: flags.prices,
      machine,
      results,
      ratios: ratiosOf(results),
      failures: bench.failures,
    };
    writeFileSync(file, `${JSON.stringify(document, null, 2)}\n`);
  };
  // Now, to refuse a bad path early, and at the exit, so that an interrupted run keeps what it measured.
  save();
  process.once('exit', save);
}

for (const group of GROUPS.filter(({ rows }) => bench.wants(...rows))) {
  print('', `# ${group.name}`);
  const { milliseconds } = await time(() => bench.attempt(group.name, () => group.run(bench)));
  print(`(${formatDuration(milliseconds)} with set-up and checks)`);
}

print('', ...describeResults(bench.results));
if (bench.failures.length > 0) {
  warn('', `Failed: ${bench.failures.map(({ name }) => name).join(', ')}`);
  process.exitCode = 1;
}
