import type { PriceMove } from '../../schemas/preview.js';
import type { BlockRef } from '../catalog/types.js';
import type { Engine } from '../engine.js';
import type { ComparedBlock } from './comparison.js';
import { outcomeOf, percentOf } from './priced-side.js';

interface Kept extends BlockRef, Pick<PriceMove, 'before' | 'after' | 'percent'> {
  slot: number;
  weight: number;
}

/** Counts price moves, and keeps the few that weigh most. */
export class Moves {
  count = 0;
  readonly #most: number;
  readonly #kept: Kept[] = [];
  #leastWeight: number = Number.NEGATIVE_INFINITY;

  constructor(most: number) {
    this.#most = most;
  }

  add(compared: ComparedBlock, row: number, weight: number): void {
    this.count++;
    if (weight > this.#leastWeight) this.#keep(compared, row, weight);
  }

  /** The heaviest first. SKUs are read only now, for these few: a price keeps its slot for good. */
  async named(engine: Engine): Promise<PriceMove[]> {
    if (this.#kept.length === 0) return [];
    const blocks = await engine.catalog.load(this.#kept, ['skus']);
    return this.#kept.map(({ channel, slot, before, after, percent }, i) => ({
      channel,
      sku: blocks[i].skus().at(slot),
      before,
      after,
      percent,
    }));
  }

  #keep(
    { block: { channel, vBucket }, slots, before, after }: ComparedBlock,
    row: number,
    weight: number,
  ): void {
    const kept = this.#kept;
    kept.splice(kept.findLastIndex((other) => other.weight >= weight) + 1, 0, {
      channel,
      vBucket,
      slot: slots[row],
      weight,
      before: outcomeOf(before, row),
      after: outcomeOf(after, row),
      percent: percentOf(before, after, row),
    });
    if (kept.length > this.#most) kept.pop();
    if (kept.length === this.#most) this.#leastWeight = kept[kept.length - 1].weight;
  }
}
