import { Command, Option } from 'commander';
import { wholeNumber } from '../../cli/options.js';
import { FEATURES } from './features.js';
import { simulate } from './simulate.js';

const { first, seeds, feature, trace, bail } = new Command('npm run simulate --')
  .description('Runs the engine under simulated faults, and checks the five promises')
  .option('--first <seed>', 'the first seed', wholeNumber(0), 1)
  .option('--seeds <count>', 'how many seeds to run', wholeNumber(1), 10_000)
  .addOption(new Option('--feature <name>', 'give every seed this').choices(FEATURES.map(({ name }) => name)))
  .option('--trace', 'print every effect and fault')
  .option('--bail', 'stop at the first seed that fails')
  .parse()
  .opts();

const totals: Record<string, number> = {};
const count = (name: string, more: number): void => {
  totals[name] = (totals[name] ?? 0) + more;
};
for (let seed = first; seed < first + seeds; seed++) {
  const { failures, history, faults } = await simulate(seed, { trace: trace && console.log, feature });
  count('seeds', 1);
  count('failed', failures.length > 0 ? 1 : 0);
  count('calls', history.changes.length + history.rulebookCalls.length + history.reads.length);
  count('revisions', history.ending.revisions.length);
  count('settlements', history.settlements.length);
  for (const [kind, times] of Object.entries(faults)) count(kind, times);
  if (totals.seeds % 1000 === 0) console.log(`${totals.seeds} seeds, ${totals.failed} failed`);
  if (failures.length === 0) continue;
  console.log(`Seed ${seed} failed:\n  ${failures.slice(0, 3).join('\n  ')}`);
  process.exitCode = 1;
  if (bail) break;
}
const { user, system } = process.cpuUsage();
console.log(JSON.stringify({ ...totals, cpuSeconds: Math.round((user + system) / 1e5) / 10 }));
