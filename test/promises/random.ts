import { createHash } from 'node:crypto';
import { draw } from '../../cli/demo/random.js';

/** Choices that follow from a seed. Each purpose has its own, so that one's draws do not shift another's. */
export class Random {
  readonly #streams: [number, number];
  #draws = 0;

  constructor(seed: number, purpose: string) {
    const hash = createHash('sha256').update(`${seed} ${purpose}`).digest();
    this.#streams = [hash.readInt32LE(0), hash.readInt32LE(4)];
  }

  /** Two draws of 32 bits, since segment ids take 48. */
  readonly next = (): number => {
    const [high, low] = this.#streams;
    this.#draws++;
    return draw(high, this.#draws) + Math.floor(draw(low, this.#draws) * 2 ** 20) / 2 ** 52;
  };

  chance(probability: number): boolean {
    return probability > 0 && this.next() < probability;
  }

  /** A whole number, both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  /** As likely in one order of magnitude as in another. */
  spread(least: number, most: number): number {
    return Math.round(least * (most / least) ** this.next());
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)];
  }

  some<Item>(items: readonly Item[], probability: number): Item[] {
    return items.filter(() => this.chance(probability));
  }

  weighted<Item>(choices: readonly (readonly [weight: number, item: Item])[]): Item {
    let rest = this.next() * choices.reduce((total, [weight]) => total + weight, 0);
    for (const [weight, item] of choices) {
      rest -= weight;
      if (rest < 0) return item;
    }
    return choices[0][1];
  }
}
