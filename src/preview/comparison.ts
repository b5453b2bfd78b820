import type { Setting } from '../../schemas/setting.js';
import type { StoredBlock } from '../catalog/stored-block.js';
import type { BlockRef } from '../catalog/types.js';
import { VBUCKETS } from '../catalog/vbucket.js';
import { sum } from '../collections.js';
import type { Engine } from '../engine.js';
import { selectSlots } from '../pricing/select-slots.js';
import type { Slice } from '../pricing/slice.js';
import { type Change, draftRevision, SYSTEM } from '../rulebook/commit.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { Scratch } from '../storage/allocator.js';
import { ChangeScope } from './change-scope.js';
import { type PricedSide, priceSide } from './priced-side.js';
import { inputsOf, type ReadOptions, readBlocks } from './read-blocks.js';

/** A scope of up to this many prices is never sampled. */
export const CHECKED_IN_FULL: number = 200_000;
/** A sample reads blocks until it has seen this many prices, in the scope or not. */
const SAMPLE_SLOTS = 30_000;
/** Standard deviations by which a sample must show its scope to be over the limit. */
const CERTAINTY = 6;
const LARGEST_ROUND = 256;

/** One block's prices in the change's scope. Its columns are good until the next block is asked for. */
export interface ComparedBlock {
  block: StoredBlock;
  /** The slot of each row. */
  slots: number[];
  before: PricedSide;
  after: PricedSide;
}

export interface ComparisonOptions extends ReadOptions {
  sample?: boolean;
  withSkus?: boolean;
  /** Sees how the prices after the change came about. */
  inspectAfter?: (slice: Slice) => void;
}

/**
 * Prices a change's scope under the rulebook before it and after it. Stored prices play no part, so a job
 * that is still running does not blur the difference.
 */
export class Comparison {
  readonly before: Rulebook;
  readonly after: Rulebook;
  /* These are final once `blocks` has ended. */
  /** The prices in the scope. Where it is sampled and selects by more than channel, an estimate. */
  total = 0;
  sampled = false;
  /** The change's settings, old and new, that match no price. */
  unmatched: Setting[];

  readonly #engine: Engine;
  readonly #memory: Scratch = new Scratch();
  #slotsRead = 0;

  constructor(engine: Engine, rulebook: Rulebook, change: Change) {
    this.#engine = engine;
    this.before = rulebook;
    this.after = rulebook.after([draftRevision(engine, rulebook, change, SYSTEM)]);
    this.unmatched = [...change.put, ...change.replaced];
  }

  /**
   * Goes through the vBuckets in growing rounds. They are a hash of the key, so the first few are a fair
   * sample of every channel. Once a sample is large enough, the rounds go on only for the settings that
   * have met no price yet: a slip in one SKU's price must not hide in a batch that also has a wide scope.
   */
  async *blocks(options: ComparisonOptions): AsyncGenerator<ComparedBlock> {
    if (this.unmatched.length === 0) return;
    const engine = this.#engine;
    const channels = await engine.catalog.channels.list();
    let scope = new ChangeScope(engine, this.unmatched);
    let checked = 0;
    if (scope.needsIndex) await engine.index.refresh();
    for (let done = 0; done < VBUCKETS; ) {
      const size = Math.min(Math.max(done, 1), LARGEST_ROUND);
      const refs = await scope.blocksIn(
        Array.from({ length: size }, (_, i) => done + i),
        channels,
      );
      for await (const compared of this.#compare(refs, scope, options)) {
        checked += compared.slots.length;
        yield compared;
      }
      done += size;
      if (!this.sampled) {
        this.total = checked;
        if (!options.sample || done === VBUCKETS || !this.#isEnough(checked, done)) continue;
        this.sampled = true;
        this.total = await this.#sizeOf(scope, Math.round((checked * VBUCKETS) / done));
      }
      const untried = scope.unmatched();
      if (untried.length === 0) break;
      if (untried.length < this.unmatched.length) scope = new ChangeScope(engine, untried);
      this.unmatched = untried;
    }
    this.unmatched = scope.unmatched();
  }

  #isEnough(checked: number, vBuckets: number): boolean {
    const leastTotal = ((checked - CERTAINTY * Math.sqrt(checked)) * VBUCKETS) / vBuckets;
    return this.#slotsRead >= SAMPLE_SLOTS && leastTotal > CHECKED_IN_FULL;
  }

  /** Counting by anything but channel would take far longer than the sample did. */
  async #sizeOf(scope: ChangeScope, estimate: number): Promise<number> {
    const byChannelAlone = scope.selectors.every((selector) =>
      Object.keys(selector).every((key) => key === 'channel'),
    );
    if (!byChannelAlone) return estimate;
    await this.#engine.index.refresh();
    return sum((await this.#engine.index.count(scope.selectors)).byChannel.values());
  }

  #compare(refs: BlockRef[], scope: ChangeScope, options: ComparisonOptions): AsyncGenerator<ComparedBlock> {
    const memory = this.#memory;
    const needsSkus = ({ channel, vBucket }: BlockRef): boolean =>
      options.withSkus || [this.before, this.after].some(({ pricer }) => pricer.needsSkus(channel, vBucket));
    return readBlocks(this.#engine, refs, needsSkus, options, (block) => {
      memory.reset();
      this.#slotsRead += block.info.slots;
      const whole = inputsOf(block, needsSkus(block), memory);
      const slots = scope.slots(whole);
      if (slots.length === 0) return undefined;
      const inputs = selectSlots(whole, slots, memory);
      const before = priceSide(this.before.pricer, inputs, memory);
      return {
        block,
        slots,
        before,
        after: priceSide(this.after.pricer, inputs, memory, options.inspectAfter),
      };
    });
  }
}
