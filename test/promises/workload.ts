import { CampaignTraffic } from './campaign-traffic.js';
import type { Client } from './client.js';
import type { History, Key } from './history.js';
import { PriceTraffic } from './price-traffic.js';
import type { Random } from './random.js';
import { RulebookTraffic } from './rulebook-traffic.js';

type Mix = [weight: number, action: () => Promise<unknown>][];

/** The mixed load of both the simulation and the chaos runs. */
export class Workload {
  readonly prices: PriceTraffic;
  readonly rulebook: RulebookTraffic;
  readonly #campaigns: CampaignTraffic;
  readonly #mix: Mix;
  #chosen: Mix | undefined;

  constructor(
    client: Client,
    history: History,
    private readonly random: Random,
    keys: readonly Key[],
  ) {
    const prices = new PriceTraffic(client, history, random, keys);
    const rulebook = new RulebookTraffic(client, history, random, keys);
    this.prices = prices;
    this.rulebook = rulebook;
    this.#campaigns = new CampaignTraffic(client, history, random, keys);
    this.#mix = [
      [10, () => prices.change()],
      [3, () => prices.feed()],
      [6, () => prices.read()],
      [1, () => prices.readHistory()],
      [3, () => rulebook.add()],
      [1, () => rulebook.revert()],
      [4, () => rulebook.addAndRemove()],
      [2, () => rulebook.editOrRemove()],
      [0.5, () => rulebook.replaceSet()],
      [0.5, () => rulebook.recalculate()],
      [2, () => rulebook.pauseAndResume()],
      [0.5, () => rulebook.retry()],
      [2, () => rulebook.readJob()],
    ];
  }

  /** They need a scheduler. */
  includeCampaigns(): void {
    this.#mix.push([3, () => this.#campaigns.add()]);
  }

  /** Leaves only some kinds of call, or with 1 all. In a full mix one write often covers up for another. */
  narrow(share: number): void {
    this.#chosen = [
      this.random.weighted(this.#mix.map((one) => [one[0], one])),
      ...this.random.some(this.#mix, share),
    ];
  }

  /** Does one thing that a client might. It never rejects for a fault. */
  act(): Promise<unknown> {
    return this.random.weighted(this.#chosen ?? this.#mix)();
  }
}
