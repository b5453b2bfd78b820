import { SECOND } from '../../src/clock.js';
import { sum } from '../../src/collections.js';
import { blockOf, type CatalogueBlock, FEED } from '../promises/catalogue.js';
import { History } from '../promises/history.js';
import { type Conditions, Observer, type Unsettled } from '../promises/observer.js';
import { Random } from '../promises/random.js';
import type { Target } from '../promises/target.js';
import { Workload } from '../promises/workload.js';
import { ARCHIVE, BULK, FEATURES, type Feature, WIDE } from './features.js';
import { Installation } from './installation.js';
import { unannouncedChanges } from './notices.js';
import { watchStamps } from './stamps.js';
import type { World } from './world.js';

const ROUNDS = 5;
const PATIENCE_UNDER_FAULTS = 6 * SECOND;
const PATIENCE_AFTER_FAULTS = 180 * SECOND;

/**
 * Bursts of calls under faults. Any later write of a block would repair a wrong price in it, so all
 * prices are recorded whenever the installation settles between two bursts.
 */
export class Scenario {
  readonly history = new History();
  readonly random: Random;
  readonly installation: Installation;
  readonly workload: Workload;
  /** All that were started. The run ends only after them. */
  readonly calls: Promise<unknown>[] = [];
  target: Target | undefined;
  readonly #feature: Feature | undefined;
  readonly #blocks: CatalogueBlock[];
  readonly #observer: Observer;

  /** Without `feature`, the seed chooses. */
  constructor(
    readonly world: World,
    feature?: string,
  ) {
    this.random = new Random(world.seed, 'scenario');
    const chosen = this.random.weighted<Feature | undefined>([
      [1 - sum(FEATURES.map(({ share }) => share)), undefined],
      ...FEATURES.map((one) => [one.share, one] as const),
    ]);
    this.#feature = FEATURES.find(({ name }) => name === feature) ?? chosen;
    this.installation = new Installation(world);
    this.#blocks = randomBlocks(this.random);
    const busyKeys = this.#blocks.flatMap(({ keys }) => keys.slice(0, 3));
    this.workload = new Workload(this.installation, this.history, this.random, busyKeys);
    this.#observer = new Observer(this.history, [...this.#blocks, ARCHIVE, BULK, WIDE]);
  }

  get errors(): string[] {
    const { errors } = this.installation;
    const expected = `"${ARCHIVE.channel}" in vBucket ${ARCHIVE.vBucket} is damaged`;
    return this.history.damaged ? errors.filter((error) => !error.includes(expected)) : errors;
  }

  async play(): Promise<void> {
    const { world, random, installation } = this;
    watchStamps(world.store, (failure) => installation.errors.push(failure));
    installation.start();
    if (this.#feature) world.faults.count(this.#feature.name);
    await this.#feature?.prepare?.(this);
    world.faults.active = true;
    this.calls.push(this.workload.prices.import(random.some(this.#blocks, 0.8).flatMap(({ keys }) => keys)));
    const featuredRound = random.between(0, ROUNDS - 1);
    for (let round = 0; round < ROUNDS; round++) {
      await Promise.all([this.burst(), round === featuredRound && this.#feature?.play?.(this)]);
      if (random.chance(0.2) || (await this.settle())) continue;
      // What stalled or was delayed lands on a settled installation.
      if (random.chance(0.6) && (await this.#outlastTrouble())) await this.settle(0);
    }
    world.faults.active = false;
    await Promise.all(this.calls);
    await this.#outlastTrouble();
    await this.#feature?.finish?.(this);
    await this.#outlastTrouble();
    const unsettled = await this.settle(PATIENCE_AFTER_FAULTS, { campaigns: true, target: this.target });
    await this.#observer.end(installation.observer, unsettled);
  }

  async burst(): Promise<void> {
    this.workload.narrow(this.random.pick([0.1, 0.4, 1]));
    for (let left = this.random.between(3, 9); left > 0; left--) {
      this.calls.push(this.workload.act());
      await this.world.scheduler.sleep(this.random.spread(1, 150));
    }
  }

  /** Like `settle`, once no call is under way. */
  async quiesce(): Promise<Unsettled | undefined> {
    for (let ended = 0; ended < this.calls.length; ended++) await this.calls[ended];
    return this.settle();
  }

  /** Steers paused and failed jobs meanwhile, as an operator would. */
  async settle(
    patience = PATIENCE_UNDER_FAULTS,
    conditions: Conditions = {},
  ): Promise<Unsettled | undefined> {
    const { scheduler, broker, trace } = this.world;
    const { observer, errors } = this.installation;
    const deadline = scheduler.now + patience;
    for (let pause = 100; ; pause *= 1.5) {
      const unsettled = await this.#observer.settle(observer, conditions);
      trace?.(`observer finds that ${unsettled?.reason ?? 'all is settled'}`);
      if (!unsettled) errors.push(...(await unannouncedChanges(observer, broker, this.#blocks)));
      if (!unsettled || scheduler.now >= deadline) return unsettled;
      for (const { id, status } of unsettled.jobs) {
        if (status === 'paused') this.calls.push(this.workload.rulebook.steer(id, 'resume'));
        if (status === 'failed') this.calls.push(this.workload.rulebook.steer(id, 'retry'));
      }
      await scheduler.sleep(Math.round(pause));
    }
  }

  /** False if there was none. */
  async #outlastTrouble(): Promise<boolean> {
    const { scheduler, troubledUntil } = this.world;
    if (troubledUntil < scheduler.now) return false;
    await scheduler.sleep(troubledUntil - scheduler.now + 200);
    return true;
  }
}

/** Few blocks of few prices, so that calls collide. Some are large enough to keep segments outside their head. */
function randomBlocks(random: Random): CatalogueBlock[] {
  const vBuckets = [7, 8, 71].slice(0, random.between(1, 3));
  const blocks = [FEED, 'web'].flatMap((channel) =>
    vBuckets.map((vBucket) => blockOf(channel, vBucket, random.between(1, 3))),
  );
  const { channel, vBucket, keys } = blocks[blocks.length - 1];
  const [size, long] = random.weighted<[number, boolean]>([
    [10, [keys.length, false]],
    [8, [6, true]],
    [1, [160, false]],
  ]);
  return [...blocks.slice(0, -1), blockOf(channel, vBucket, size, long)];
}
