import type { PriceIndex } from '../ports.js';

/** One index, from its creation until it is dropped or lost. */
export interface IndexGeneration {
  /** Never used again. */
  name: string;
  /** Until then it takes `put`, while `count` and `findBlocks` reject as `unavailable`. */
  complete: boolean;
}

/** An index that is kept apart from the blocks, and so can be lost and filled again from them. */
export interface RebuildableIndex extends PriceIndex {
  /** The generation that `put` writes to. With none, `put` rejects as `unavailable`. */
  generation(): Promise<IndexGeneration | undefined>;
  /** Drops the named generation, if it is still there. Then, if there is none, starts an empty, incomplete one. */
  replace(name: string | undefined): Promise<void>;
  /** Makes all that it holds visible, and opens it to queries. Rejects as `conflict` if it is gone. */
  markComplete(name: string): Promise<void>;
}
