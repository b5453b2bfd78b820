import { setTimeout as delay } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../src/clock.js';
import { createEngine } from '../../src/engine.js';
import type { Backend } from '../../src/ports.js';
import { blockOf, FEED } from '../promises/catalogue.js';
import { History } from '../promises/history.js';
import { type Conditions, Observer, type Unsettled } from '../promises/observer.js';
import { Random } from '../promises/random.js';
import type { Target } from '../promises/target.js';
import { Workload } from '../promises/workload.js';
import { testLog } from '../support/backend.js';
import type { Deployment } from './deployment.js';
import { KILL } from './faults.js';
import { httpClient } from './http-client.js';

const CLIENTS = 4;
const FAULTS_PER_LANE = 3;
/** A dead projector's work waits 20 seconds for another, which is too long to wait in every round. */
const ROUNDS_PER_COPY = 4;
const LONGEST_LULL = 6 * SECOND;
const PATIENCE = 5 * MINUTE;
const VBUCKETS = Array.from({ length: 20 }, (_, i) => i * 51);
/** Large enough for segments outside its head. */
const LARGE = blockOf('web', 1023, 200, true);
const BLOCKS = [
  ...[FEED, 'web', 'outlet'].flatMap((channel) => VBUCKETS.map((vBucket) => blockOf(channel, vBucket, 2))),
  LARGE,
];

export interface Goal {
  kills: number;
  seconds: number;
}

/** Rounds of load under faults. After each, the faults stop until all is settled, and every price is recorded. */
export class Chaos {
  readonly history = new History();
  /** How often each kind of fault struck. */
  readonly faults: Record<string, number> = {};
  readonly #random: Random;
  readonly #workload: Workload;
  readonly #observer = new Observer(this.history, BLOCKS);
  readonly #struck = new Set<object>();

  constructor(
    private readonly deployment: Deployment,
    private readonly target: Target,
    seed: number,
    private readonly say: (line: string) => void,
  ) {
    this.#random = new Random(seed, 'faults');
    const random = new Random(seed, 'load');
    const busyKeys = BLOCKS.flatMap(({ keys }) => keys.slice(0, 20));
    this.#workload = new Workload(httpClient(deployment, random), this.history, random, busyKeys);
    this.#workload.includeCampaigns();
  }

  async run({ kills, seconds }: Goal): Promise<void> {
    await this.#workload.prices.import(BLOCKS.flatMap(({ keys }) => keys));
    const { target } = this;
    let unsettled = await this.#settle();
    const deadline = Date.now() + seconds * SECOND;
    for (let round = 1; !unsettled && ((this.faults[KILL] ?? 0) < kills || Date.now() < deadline); round++) {
      await this.#round();
      unsettled = await this.#settle(round % ROUNDS_PER_COPY === 0 ? { target } : {});
    }
    unsettled ??= await this.#settle({ campaigns: true, target });
    await this.deployment.observe((backend) => this.#observer.end(engineOver(backend), unsettled));
  }

  async #round(): Promise<void> {
    const random = this.#random;
    const { prices } = this.#workload;
    // The load ends with the last fault's start, so that no later write repairs what that fault breaks.
    let faultsLeft = this.deployment.lanes * FAULTS_PER_LANE;
    const client = async (): Promise<void> => {
      while (faultsLeft > 0) {
        const isUp = this.deployment.ports().some((port) => port !== 0);
        await Promise.all([isUp && this.#workload.act(), delay(random.spread(10, 300))]);
      }
    };
    const lane = async (): Promise<void> => {
      for (let i = 0; i < FAULTS_PER_LANE; i++) {
        await this.#letWritesThrough(random.between(4, 20));
        await delay(random.between(0, 300));
        faultsLeft--;
        await this.#strike();
      }
    };
    const bulk = async (): Promise<void> => {
      await delay(random.between(0, 1000));
      if (random.chance(0.3)) await prices.importAtLength(LARGE.keys);
      else if (random.chance(0.2)) await prices.sync('outlet');
    };
    const all = (count: number, work: () => Promise<void>) => Array.from({ length: count }, work);
    await Promise.all([...all(CLIENTS, client), ...all(this.deployment.lanes, lane), bulk()]);
  }

  /** Paces the faults by the work that gets done, so that a slow machine is not just kept down. */
  async #letWritesThrough(count: number): Promise<void> {
    const { changes, rulebookCalls } = this.history;
    const acknowledged = () =>
      [...changes, ...rulebookCalls].filter(({ outcome }) => outcome === 'acknowledged').length;
    const [goal, deadline] = [acknowledged() + count, Date.now() + LONGEST_LULL];
    while (acknowledged() < goal && Date.now() < deadline) await delay(100);
  }

  async #strike(): Promise<void> {
    const possible = this.deployment.faults.filter(({ target }) => !this.#struck.has(target));
    const fault = this.#random.weighted(possible.map((one) => [one.weight, one] as const));
    this.faults[fault.kind] = (this.faults[fault.kind] ?? 0) + 1;
    this.say(`${fault.kind}: ${fault.target.name}`);
    this.#struck.add(fault.target);
    await fault.strike(this.#random);
    this.#struck.delete(fault.target);
  }

  async #settle(conditions: Conditions = {}): Promise<Unsettled | undefined> {
    const deadline = Date.now() + PATIENCE;
    for (;;) {
      const unsettled = await this.deployment.observe((backend) =>
        this.#observer.settle(engineOver(backend), conditions),
      );
      if (!unsettled) this.say(`settled at revision ${this.history.settlements.at(-1)?.revision}`);
      if (!unsettled || Date.now() > deadline) return unsettled;
      for (const { id, status } of unsettled.jobs) {
        if (status === 'paused') await this.#workload.rulebook.steer(id, 'resume');
      }
      await delay(500);
    }
  }
}

function engineOver(backend: Backend) {
  return createEngine({ backend, log: testLog });
}
