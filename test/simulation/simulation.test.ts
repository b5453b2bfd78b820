import t from 'tap';
import { FEATURES } from './features.js';
import { simulate } from './simulate.js';

const SEEDS = 200;

t.setTimeout(300_000);

t.test(`keeps the five promises in ${SEEDS} runs with faults`, { timeout: 300_000 }, async (t) => {
  const struck = new Set<string>();
  const failures: string[] = [];
  for (let seed = 1; seed <= SEEDS; seed++) {
    const run = await simulate(seed);
    for (const kind of Object.keys(run.faults)) struck.add(kind);
    failures.push(...run.failures.slice(0, 1).map((failure) => `Seed ${seed}: ${failure}`));
  }
  t.same(failures, [], 'replay one with: npm run simulate -- --first SEED --seeds 1 --trace');
  t.same(
    ['crash', 'stall', 'lost reply', 'late landing', 'outage', 'duplicate', 'rewind', 'damage'].filter(
      (kind) => !struck.has(kind),
    ),
    [],
    'and the faults did strike',
  );
});

t.test('a projector that wakes from a long stall does not go on sending old prices', async (t) => {
  const { failures, faults } = await simulate(4, { feature: 'projection' });
  t.ok(faults['aimed stall'], 'the seed still stalls a projector in a long round');
  t.same(failures, []);
});

t.test('replays a seed effect for effect', async (t) => {
  // A full sync writes 1,024 blocks, which takes too long here.
  const names = FEATURES.map(({ name }) => name).filter((name) => name !== 'full sync');
  const record = async (seed: number) => {
    const lines: string[] = [];
    const { history } = await simulate(seed, { trace: (line) => lines.push(line), feature: names[seed - 1] });
    return `${lines.join('\n')}\n${JSON.stringify(history)}`;
  };
  const runs: string[] = [];
  for (let seed = 1; seed <= 12; seed++) runs.push(await record(seed));
  t.equal(new Set(runs).size, runs.length, 'seeds differ');
  for (let seed = runs.length; seed >= 1; seed--)
    t.ok((await record(seed)) === runs[seed - 1], `seed ${seed}`);
});
