import { appendTo } from '../../append-to.js';
import { VBUCKETS, vBucketOf, vBucketOfKey } from '../../catalog/vbucket.js';

export interface NamedSku {
  sku: string;
  /** The number of the scope that names it. */
  scope: number;
  /** Whether it is named under `except`. */
  excepted: boolean;
}

/** Lists outlive revisions, so each is hashed once. */
const CELLS = new WeakMap<readonly string[], number[]>();

/**
 * Finds the SKUs that scopes name in one block, from a single table for all channels.
 *
 * CRC-32 is linear, so the vBucket of `channel::sku` is the vBucket of the SKU alone, XOR a shift that
 * depends only on the channel and on the SKU's length in bytes. SKUs are filed by length and own vBucket.
 */
export class SkuIndex {
  private readonly cells = new Map<number, NamedSku[]>();
  private readonly lengths = new Set<number>();
  /** For each channel, the cell of each length that holds its vBucket 0. */
  private readonly firstCells = new Map<string, number[]>();

  add(skus: readonly string[], scope: number, excepted: boolean): void {
    const cells = CELLS.get(skus) ?? skus.map((sku) => Buffer.byteLength(sku) * VBUCKETS + vBucketOfKey(sku));
    CELLS.set(skus, cells);
    for (let index = 0; index < skus.length; index++) {
      appendTo(this.cells, cells[index], { sku: skus[index], scope, excepted });
      this.lengths.add(Math.floor(cells[index] / VBUCKETS));
    }
  }

  /** Call it only once every list has been added. */
  inBlock(channel: string, vBucket: number): NamedSku[] {
    const firstCells = this.firstCells.get(channel) ?? this.learnChannel(channel);
    let named: NamedSku[] = [];
    for (const cell of firstCells) {
      const found = this.cells.get(cell ^ vBucket);
      if (found) named = named.concat(found);
    }
    return named;
  }

  private learnChannel(channel: string): number[] {
    const firstCells = [...this.lengths].map((length) => {
      const anySku = 'x'.repeat(length);
      return length * VBUCKETS + (vBucketOf(channel, anySku) ^ vBucketOfKey(anySku));
    });
    this.firstCells.set(channel, firstCells);
    return firstCells;
  }
}
