import { SECOND } from '../../src/clock.js';
import { blockOf, type CatalogueBlock, FEED } from '../promises/catalogue.js';
import { History } from '../promises/history.js';
import { Observer, type Unsettled } from '../promises/observer.js';
import { Random } from '../promises/random.js';
import { Workload } from '../promises/workload.js';
import { Installation } from './installation.js';
import type { World } from './world.js';

const ROUNDS = 4;
const PATIENCE_UNDER_FAULTS = 6 * SECOND;
const PATIENCE_AFTER_FAULTS = 120 * SECOND;
/** No client changes its prices, so its block can be damaged and then put back as it was. */
const ARCHIVE = blockOf('archive', 7, 3);

/** What some seeds add to one of their rounds. Each walks every vBucket, or suspends the checks, so none is in all. */
type Feature = 'damage' | 'full sync';
const FEATURES: [weight: number, Feature | undefined][] = [
  [90, undefined],
  [9, 'damage'],
  [1, 'full sync'],
];

/**
 * Bursts of calls under faults. Any later write of a block would repair a wrong price in it, so all
 * prices are recorded whenever the installation settles between two bursts.
 */
export class Scenario {
  readonly history = new History();
  readonly #random: Random;
  readonly #feature: Feature | undefined;
  readonly #installation: Installation;
  readonly #blocks: CatalogueBlock[];
  readonly #workload: Workload;
  readonly #observer: Observer;
  readonly #calls: Promise<void>[] = [];

  constructor(private readonly world: World) {
    this.#random = new Random(world.seed, 'scenario');
    this.#feature = this.#random.weighted(FEATURES);
    this.#installation = new Installation(world);
    this.#blocks = randomBlocks(this.#random);
    const busyKeys = this.#blocks.flatMap(({ keys }) => keys.slice(0, 3));
    this.#workload = new Workload(this.#installation, this.history, this.#random, busyKeys);
    this.#observer = new Observer(this.history, [...this.#blocks, ARCHIVE]);
  }

  get errors(): string[] {
    const { errors } = this.#installation;
    const expected = `"${ARCHIVE.channel}" in vBucket ${ARCHIVE.vBucket} is damaged`;
    return this.history.damaged ? errors.filter((error) => !error.includes(expected)) : errors;
  }

  async play(): Promise<void> {
    const { world } = this;
    const random = this.#random;
    const { prices } = this.#workload;
    this.#installation.start();
    if (this.#feature === 'damage') {
      await prices.import(ARCHIVE.keys);
      await this.#settle(PATIENCE_AFTER_FAULTS);
    }
    world.faults.active = true;
    this.#calls.push(prices.import(random.some(this.#blocks, 0.8).flatMap(({ keys }) => keys)));
    const featuredRound = random.between(0, ROUNDS - 1);
    for (let round = 0; round < ROUNDS; round++) {
      await Promise.all([this.#burst(), round === featuredRound && this.#playFeature()]);
      if (random.chance(0.2) || (await this.#settle(PATIENCE_UNDER_FAULTS))) continue;
      // What stalled or was delayed lands on a settled installation.
      if (random.chance(0.6) && (await this.#outlastTrouble())) await this.#settle(0);
    }
    world.faults.active = false;
    await Promise.all(this.#calls);
    await this.#outlastTrouble();
    await this.#observer.end(this.#installation.observer, await this.#settle(PATIENCE_AFTER_FAULTS));
  }

  async #burst(): Promise<void> {
    for (let left = this.#random.between(4, 10); left > 0; left--) {
      this.#calls.push(this.#workload.act());
      await this.world.scheduler.sleep(this.#random.spread(1, 150));
    }
  }

  async #playFeature(): Promise<void> {
    if (this.#feature) this.world.faults.count(this.#feature);
    if (this.#feature === 'full sync') this.#calls.push(this.#workload.prices.sync('web'));
    if (this.#feature === 'damage') await this.#damageBlock();
  }

  async #damageBlock(): Promise<void> {
    const { store, scheduler } = this.world;
    const [{ key }] = await this.#installation.observer.catalog.load([ARCHIVE], []);
    this.history.damaged = ARCHIVE;
    store.damaged.add(key);
    this.#calls.push(this.#workload.rulebook.add({}), this.#workload.prices.read(ARCHIVE.keys[0]));
    await scheduler.sleep(this.#random.spread(SECOND, 6 * SECOND));
    store.damaged.clear();
  }

  /** False if there was none. */
  async #outlastTrouble(): Promise<boolean> {
    const { scheduler, troubledUntil } = this.world;
    if (troubledUntil < scheduler.now) return false;
    await scheduler.sleep(troubledUntil - scheduler.now + 200);
    return true;
  }

  async #settle(patience: number): Promise<Unsettled | undefined> {
    const { scheduler, trace } = this.world;
    const deadline = scheduler.now + patience;
    for (let pause = 100; ; pause *= 1.5) {
      const unsettled = await this.#observer.settle(this.#installation.observer);
      trace?.(`observer finds that ${unsettled?.reason ?? 'all is settled'}`);
      if (!unsettled || scheduler.now >= deadline) return unsettled;
      for (const { id, status } of unsettled.jobs) {
        if (status === 'paused') this.#calls.push(this.#workload.rulebook.steer(id, 'resume'));
        if (status === 'failed') this.#calls.push(this.#workload.rulebook.steer(id, 'retry'));
      }
      await scheduler.sleep(Math.round(pause));
    }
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
