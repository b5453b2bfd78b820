import type { Price } from '../../schemas/price.js';
import type { ChangedPrice } from '../../schemas/projection.js';
import { nameOf } from './history.js';

/** The system that a projection writes to. */
export class Target {
  readonly #prices = new Map<string, ChangedPrice>();

  constructor(
    readonly projection: string,
    /** Otherwise whatever comes last stays. */
    readonly comparesSeq = true,
  ) {}

  take(prices: readonly ChangedPrice[]): void {
    for (const price of prices) {
      const held = this.#prices.get(nameOf(price));
      if (!this.comparesSeq || !held || held.seq < price.seq) this.#prices.set(nameOf(price), price);
    }
  }

  clear(): void {
    this.#prices.clear();
  }

  prices(): Price[] {
    return [...this.#prices.values()].flatMap((price) => (price.deleted ? [] : [price]));
  }
}
