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
import { recalculated, staleSlots } from './recalculate.js';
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

/** Brings a draft's prices up to the rulebook, with their history, and finishes it. */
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
  const stale = staleSlots(rulebook, block.info.stamp, inputs, editedSlots);
  const { priorPrice, changedAt } = before;
  const after: StoredResults = {
    ...recalculated(rulebook, inputs, before, stale, memory),
    priorPrice,
    changedAt,
  };
  info.stamp = rulebook.revision;

  const { changed, moved, discounted, offersChanged } = compare(before, after, stale, info.seq, memory);
  for (const slot of editedSlots) after.changedAt[slot] = info.seq;
  if (discounted.length > 0) {
    await setPriorPrices(engine.store, block, discounted, { before, after, now: info.writtenAt });
  }
  if (offersChanged || slots > block.info.slots) draft.setSegment('offers', encodeOffers(after));
  if (moved.length > 0) {
    const { state, price } = replacedValues(before, moved, memory);
    draft.addHistory(
      encodeFrame({ at: info.writtenAt, revision: info.stamp, slots: moved, state, price }, memory),
    );
  }
  return { write: draft.toWrite(after), changed };
}

/** Also brings `changedAt` up to date, and clears the prior prices of discounts that ended. */
function compare(
  before: StoredResults,
  after: StoredResults,
  slots: readonly number[] | undefined,
  seq: number,
  memory: Allocator,
): Differences {
  const { state, price, regularPrice, discounts, priorPrice, changedAt } = after;
  const { state: oldState, price: oldPrice, regularPrice: oldRegularPrice, discounts: oldDiscounts } = before;
  const count = slots?.length ?? state.length;
  const moved = memory.ints(count);
  const discounted: number[] = [];
  let movedCount = 0;
  let changed = 0;
  let offersChanged = false;
  for (let i = 0; i < count; i++) {
    const slot = slots ? slots[i] : i;
    const stateMoved = state[slot] !== oldState[slot];
    const priceMoved = price[slot] !== oldPrice[slot] || stateMoved;
    if (priceMoved) moved[movedCount++] = slot;
    if (priceMoved || regularPrice[slot] !== oldRegularPrice[slot]) {
      changed++;
      changedAt[slot] = seq;
    }
    // A prior price in another currency would mislead.
    if (discounts[slot] !== oldDiscounts[slot] || (stateMoved && discounts[slot] !== 0)) {
      offersChanged = true;
      changedAt[slot] = seq;
      priorPrice[slot] = NO_PRIOR_PRICE;
      if (discounts[slot] !== 0) discounted.push(slot);
    }
  }
  return { changed, moved: moved.subarray(0, movedCount), discounted, offersChanged };
}

function replacedValues(
  before: StoredResults,
  slots: Int32Array,
  memory: Allocator,
): Pick<StoredResults, 'state' | 'price'> {
  const { state: oldState, price: oldPrice } = before;
  const state = memory.ints(slots.length);
  const price = memory.floats(slots.length);
  for (let i = 0; i < slots.length; i++) {
    state[i] = oldState[slots[i]];
    price[i] = oldPrice[slots[i]];
  }
  return { state, price };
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
