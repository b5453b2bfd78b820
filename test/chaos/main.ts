import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { wholeNumber } from '../../cli/options.js';
import { groupBy } from '../../src/collections.js';
import { check, describeViolation } from '../promises/check.js';
import { Target } from '../promises/target.js';
import { Chaos } from './chaos.js';
import { deployCluster } from './cluster.js';
import { deployEmbedded } from './embedded.js';
import { startWebhook } from './webhook.js';

const DEPLOY = { embedded: deployEmbedded, cluster: deployCluster };

const options = new Command('npm run chaos --')
  .description('Loads real processes while it kills, freezes and cuts them off, and checks the five promises')
  .addOption(new Option('--backend <name>', 'the back end').choices(Object.keys(DEPLOY)).default('embedded'))
  .option('--kills <count>', 'go on until so many SIGKILLs have been sent', wholeNumber(0), 0)
  .option('--seconds <seconds>', 'go on for at least this long', wholeNumber(0), 60)
  .option('--seed <seed>', 'chooses the calls and faults, though not their timing', wholeNumber(0), 1)
  .parse()
  .opts<{ backend: keyof typeof DEPLOY; kills: number; seconds: number; seed: number }>();

const folder = mkdtempSync(join(tmpdir(), 'reprice-chaos-'));
const say = (line: string): void => console.log(`${new Date().toISOString().slice(11, 23)} ${line}`);
const stops: (() => Promise<unknown>)[] = [];
// The processes lead groups of their own, and are killed as this one exits.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

say(`Logs are in ${folder}, and stay there if the run fails`);
try {
  const target = new Target('webhook');
  const webhook = await startWebhook(target);
  stops.push(webhook.stop);
  const workerFlags = ['--page-size', '3', ...webhook.flags];
  const deployment = await DEPLOY[options.backend]({
    folder,
    workerFlags,
    onEnd: (stop) => stops.push(stop),
  });
  const chaos = new Chaos(deployment, target, options.seed, say);
  const startedAt = Date.now();
  await chaos.run(options);
  const seconds = Math.round((Date.now() - startedAt) / 1000);

  const { history, faults } = chaos;
  const violations = check(history);
  for (const violation of violations.slice(0, 20)) console.log(describeViolation(violation));
  const byOutcome = groupBy([...history.changes, ...history.rulebookCalls], ({ outcome }) => outcome);
  console.log(
    JSON.stringify({
      backend: options.backend,
      seconds,
      faults,
      writes: Object.fromEntries([...byOutcome].map(([outcome, calls]) => [outcome, calls.length])),
      bytesRelayed: Object.fromEntries(deployment.proxies.map((proxy) => [proxy.name, proxy.bytesRelayed])),
      reads: history.reads.length,
      revisions: history.ending.revisions.length,
      settlements: history.settlements.length,
      violations: violations.length,
    }),
  );
  process.exitCode = violations.length > 0 ? 1 : 0;
} finally {
  for (const stop of stops.reverse()) await stop();
}
if (process.exitCode === 0) rmSync(folder, { recursive: true, force: true });
// A client that is still trying to reach a server would keep the process alive.
process.exit();
