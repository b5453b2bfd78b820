import type { Engine } from '../engine.js';
import type { Write } from '../ports.js';
import type { PricingInputs } from '../pricing/columns.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import type { Allocator } from '../storage/allocator.js';
import type { Column } from '../storage/binary.js';
import { NO_PRIOR_PRICE, type StoredResults } from './block.js';
import type { BlockDraft } from './block-draft.js';
import { encodeFrame } from './history.js';
import { setPriorPrices } from './prior-price.js';
import { encodeOffers } from './segments.js';

export interface PricedBlock {
  write: Write;
  /** How many prices moved. */
  changed: number;
}

interface Differences {
  changed: number;
  /** Slots whose price in force changed. */
  moved: Int32Array;
  /** Slots whose discounts began. */
  discounted: number[];
  offersChanged: boolean;
}

/**
 * Prices every slot of a draft, and finishes it. Pricing is cheap beside loading and writing, so no writer
 * works out which prices the revisions since the stamp could affect.
 */
export async function priceBlock(
  engine: Engine,
  draft: BlockDraft,
  rulebook: Rulebook,
  inputs: PricingInputs,
  editedSlots: readonly number[] = [],
): Promise<PricedBlock> {
  const { block, info, memory } = draft;
  const { slots } = inputs.attributes;
  const before = widened(block.results(memory), slots, memory);
  const after: StoredResults = {
    state: memory.ints(slots),
    price: memory.floats(slots),
    regularPrice: memory.floats(slots),
    discounts: memory.ints(slots),
    priorPrice: before.priorPrice,
    changedAt: before.changedAt,
  };
  rulebook.pricer.price(inputs, after);
  info.stamp = rulebook.revision;

  const { changed, moved, discounted, offersChanged } = compare(before, after, info.seq, memory);
  for (const slot of editedSlots) after.changedAt[slot] = info.seq;
  if (discounted.length > 0) {
    await setPriorPrices(engine.store, block, discounted, { before, after, now: info.writtenAt });
  }
  if (offersChanged || slots > block.info.slots) draft.setSegment('offers', encodeOffers(after));
  if (moved.length > 0) {
    const state = memory.ints(moved.length);
    const price = memory.floats(moved.length);
    for (let i = 0; i < moved.length; i++) {
      state[i] = before.state[moved[i]];
      price[i] = before.price[moved[i]];
    }
    draft.addHistory(
      encodeFrame({ at: info.writtenAt, revision: info.stamp, slots: moved, state, price }, memory),
    );
  }
  return { write: draft.toWrite(after), changed };
}

/** Also brings `changedAt` up to date, and clears the prior prices of discounts that ended. */
function compare(before: StoredResults, after: StoredResults, seq: number, memory: Allocator): Differences {
  const { state, price, regularPrice, discounts, priorPrice, changedAt } = after;
  const moved = memory.ints(state.length);
  const discounted: number[] = [];
  let movedCount = 0;
  let changed = 0;
  let offersChanged = false;
  for (let slot = 0; slot < state.length; slot++) {
    const priceMoved = price[slot] !== before.price[slot] || state[slot] !== before.state[slot];
    if (priceMoved) moved[movedCount++] = slot;
    if (priceMoved || regularPrice[slot] !== before.regularPrice[slot]) {
      changed++;
      changedAt[slot] = seq;
    }
    // A prior price in another currency would mislead.
    if (
      discounts[slot] !== before.discounts[slot] ||
      (discounts[slot] !== 0 && state[slot] !== before.state[slot])
    ) {
      offersChanged = true;
      changedAt[slot] = seq;
      priorPrice[slot] = NO_PRIOR_PRICE;
      if (discounts[slot] !== 0) discounted.push(slot);
    }
  }
  return { changed, moved: moved.subarray(0, movedCount), discounted, offersChanged };
}

export function extended<Values extends Column>(values: Values, target: Values, filler: number): Values {
  target.set(values);
  target.fill(filler, values.length);
  return target;
}

function widened(results: StoredResults, slots: number, memory: Allocator): StoredResults {
  if (results.state.length === slots) return results;
  return {
    state: extended(results.state, memory.ints(slots), 0),
    price: extended(results.price, memory.floats(slots), 0),
    regularPrice: extended(results.regularPrice, memory.floats(slots), 0),
    discounts: extended(results.discounts, memory.ints(slots), 0),
    priorPrice: extended(results.priorPrice, memory.floats(slots), NO_PRIOR_PRICE),
    changedAt: extended(results.changedAt, memory.floats(slots), 0),
  };
}
