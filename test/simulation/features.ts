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
  /** Once the random faults are over, and before the last check. */
  finish?(scenario: Scenario): Promise<void>;
}

/** No client changes its prices, so its block can be damaged and then put back as it was. */
export const ARCHIVE: CatalogueBlock = blockOf('archive', 7, 3);
/** Its SKUs are long, so that they soon fill a segment, or a stored part. */
export const BULK: CatalogueBlock = blockOf('web', 135, 20, true);

/** In small batches, it takes a projector longer to send than the observer waits after a stall. */
export const WIDE: CatalogueBlock = blockOf('web', 199, 160);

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

/** Jobs are paused while their planning waits for the index, and resumed just as it comes back. */
const earlyPauses: Feature = {
  name: 'early pauses',
  share: 0.04,
  async play({ world, random, workload: { rulebook } }) {
    const { scheduler, faults, downUntil } = world;
    const backAt = scheduler.now + 600;
    downUntil.index = backAt;
    // Each job is resumed once, since a second call would revive one that the first left stuck.
    const pauseAndResume = async (): Promise<void> => {
      const job = await rulebook.recalculate({});
      if (!job) return;
      await rulebook.steer(job.id, 'pause');
      await scheduler.sleep(Math.max(0, backAt - scheduler.now) + random.between(0, 150));
      faults.weakStep = /^(get|swap) job\/.*\/progress/;
      await rulebook.steer(job.id, 'resume');
    };
    await Promise.all(Array.from({ length: 5 }, pauseAndResume));
  },
};

/**
 * With the index down, a consumer writes blocks but stores no outcome. So its batch comes again and again,
 * each time longer, until it holds a submission, a later one for the same price, and the first one's duplicate.
 */
const stuckConsumer: Feature = {
  name: 'stuck consumer',
  share: 0.03,
  async play({ world, random, calls, workload: { prices } }) {
    const [key] = BULK.keys;
    world.downUntil.index = world.scheduler.now + 2 * SECOND;
    for (let i = 0; i < 10; i++) {
      calls.push(prices.import([key]));
      await world.scheduler.sleep(random.between(100, 300));
      calls.push(prices.read(key));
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
  async prepare({ installation, workload }) {
    installation.startRoles('cleaner-0', ['cleaner']);
    // Until the history outgrows the head, so that the cleaner has a segment to remove.
    for (let i = 0; i < 30; i++) {
      await workload.prices.import(BULK.keys);
      const [block] = await installation.observer.catalog.load([BULK], []);
      if (block.info.history.length > 0) break;
    }
  },
  async play(scenario) {
    const { world, installation, workload, calls } = scenario;
    // No call is repeated months later, and the observer must see each job end before it is removed.
    if (await scenario.quiesce()) return;
    // These readers set out while the segment is still within the kept history.
    world.faults.weakStep = new RegExp(`^get block/${BULK.vBucket}/\\d+/`);
    for (const key of BULK.keys.slice(0, 8)) calls.push(workload.prices.readHistory(key));
    await world.scheduler.sleep(10);
    world.clockOffset += 100 * DAY;
    for (const copy of [1, 2]) installation.startRoles(`cleaner-${copy}`, ['cleaner']);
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
  /** A projector stalls early in a long round, and wakes after another has sent newer prices. */
  async finish(scenario) {
    const { world, workload, target } = scenario;
    if (target?.comparesSeq || (await scenario.settle(60 * SECOND, { target }))) return;
    world.faults.stallNext(/^project/, 40 * SECOND);
    await workload.prices.import(WIDE.keys);
    await world.scheduler.sleep(2 * SECOND);
    await workload.prices.import(WIDE.keys);
  },
};

export const FEATURES: Feature[] = [
  damage,
  campaigns,
  largeImport,
  growingBlock,
  earlyPauses,
  stuckConsumer,
  fullSync,
  cleanUp,
  indexRebuild,
  projection,
];
