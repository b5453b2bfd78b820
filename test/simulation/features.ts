import { rebuildIndex } from '../../src/catalog/rebuild-index.js';
import type { RebuildableIndex } from '../../src/catalog/rebuildable-index.js';
import { DAY, SECOND } from '../../src/clock.js';
import { RepriceError } from '../../src/errors.js';
import { rebuildProjection } from '../../src/projections/control.js';
import type { VersionedProjection } from '../../src/projections/projection.js';
import { startProjection } from '../../src/projections/projector.js';
import { blockOf, type CatalogueBlock } from '../promises/catalogue.js';
import { Target } from '../promises/target.js';
import type { Scenario } from './scenario.js';

/** What some seeds have beside the common load. Most walk every vBucket, which is too slow for all seeds. */
export interface Feature {
  name: string;
  /** The share of seeds that have it. */
  share: number;
  /** Before the faults begin. */
  prepare?(scenario: Scenario): Promise<void> | void;
  /** Alongside one of the bursts. */
  play?(scenario: Scenario): Promise<void> | void;
}

/** No client changes its prices, so its block can be damaged and then put back as it was. */
export const ARCHIVE: CatalogueBlock = blockOf('archive', 7, 3);
/** Its SKUs are long, so that they soon fill a segment, or a stored part. */
export const BULK: CatalogueBlock = blockOf('web', 135, 20, true);

const damage: Feature = {
  name: 'damage',
  share: 0.08,
  async prepare(scenario) {
    await scenario.workload.prices.import(ARCHIVE.keys);
    await scenario.settle();
  },
  async play({ world, random, installation, workload, history, calls }) {
    const [{ key }] = await installation.observer.catalog.load([ARCHIVE], []);
    history.damaged = ARCHIVE;
    world.store.damaged.add(key);
    calls.push(workload.rulebook.add({}), workload.prices.read(ARCHIVE.keys[0]));
    await world.scheduler.sleep(random.spread(SECOND, 6 * SECOND));
    world.store.damaged.clear();
  },
};

const campaigns: Feature = {
  name: 'campaigns',
  share: 0.15,
  prepare({ installation, workload }) {
    for (const copy of [0, 1]) installation.startRoles(`scheduler-${copy}`, ['scheduler']);
    workload.includeCampaigns();
  },
};

const largeImport: Feature = {
  name: 'large import',
  share: 0.03,
  play: ({ calls, workload }) => void calls.push(workload.prices.importAtLength(BULK.keys)),
};

/** Each new price replaces a segment under its block's readers. */
const growingBlock: Feature = {
  name: 'growing block',
  share: 0.04,
  async play({ world, random, calls, workload: { prices } }) {
    world.faults.weakStep = /^get block/;
    for (const key of BULK.keys) {
      calls.push(prices.import([key]), prices.read(BULK.keys[0]));
      await world.scheduler.sleep(random.spread(10, 200));
    }
  },
};

/** Jobs are paused and resumed while their planning waits for the index. */
const earlyPauses: Feature = {
  name: 'early pauses',
  share: 0.04,
  async play({ world, calls, workload }) {
    world.faults.weakStep = /^get job/;
    world.downUntil.index = world.scheduler.now + 600;
    for (let i = 0; i < 10; i++) {
      calls.push(workload.rulebook.pauseAndResume());
      await world.scheduler.sleep(40);
    }
  },
};

const fullSync: Feature = {
  name: 'full sync',
  share: 0.005,
  play: ({ calls, workload }) => void calls.push(workload.prices.sync('web')),
};

const cleanUp: Feature = {
  name: 'clean-up',
  share: 0.04,
  prepare: ({ installation }) => installation.startRoles('cleaner-0', ['cleaner']),
  async play(scenario) {
    // No call is repeated months later, and the observer must see each job end before it is removed.
    if (await scenario.quiesce()) return;
    scenario.world.clockOffset += 100 * DAY;
    for (const copy of [1, 2]) scenario.installation.startRoles(`cleaner-${copy}`, ['cleaner']);
    await scenario.burst();
  },
};

const indexRebuild: Feature = {
  name: 'index rebuild',
  share: 0.04,
  play({ world, random, installation, calls }) {
    if (random.chance(0.5)) world.index.lose();
    calls.push(
      installation.runCommand('rebuild', (engine) => rebuildIndex(engine, engine.index as RebuildableIndex)),
    );
  },
};

const projection: Feature = {
  name: 'projection',
  share: 0.05,
  prepare(scenario) {
    const { world, random, installation } = scenario;
    // A projector is taken for dead after 20 seconds.
    world.longestStall = 60 * SECOND;
    if (random.chance(0.7)) world.faults.weakStep = /^project/;
    // A projector repairs what it overwrote with older prices, unless it dies first or never hears of it.
    const target = new Target(
      'copy',
      world.faults.includes('crash') || world.faults.includes('late landing'),
    );
    const resets = !world.faults.includes('crash') && !world.faults.includes('late landing');
    scenario.target = target;
    for (const copy of [0, 1]) {
      installation.keepRunning(`projector-${copy}`, (engine, process) => {
        const write = (text: string, apply: () => void) =>
          process.perform({ service: 'target', writes: true, describe: () => text, apply });
        const definition: VersionedProjection = {
          name: target.projection,
          version: '1',
          batchSize: random.pick([2, 1000]),
          handle: (prices) =>
            write(`project ${prices.map(({ sku, seq }) => `${sku}@${seq}`)}`, () => target.take(prices)),
          reset: resets ? () => write('reset', () => target.clear()) : undefined,
        };
        return startProjection(engine, definition);
      });
    }
  },
  play({ random, installation, calls }) {
    if (random.chance(0.3)) return;
    const rebuild = installation.runCommand('reproject', (engine) =>
      rebuildProjection(engine, 'copy').catch((error) => {
        if (!(error instanceof RepriceError && error.code === 'not_found')) throw error;
      }),
    );
    calls.push(rebuild);
  },
};

export const FEATURES: Feature[] = [
  damage,
  campaigns,
  largeImport,
  growingBlock,
  earlyPauses,
  fullSync,
  cleanUp,
  indexRebuild,
  projection,
];
