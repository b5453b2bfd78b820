import { DAY } from '../clock.js';
import type { Store } from '../ports.js';
import { Scratch } from '../storage/allocator.js';
import { NO_PRIOR_PRICE, type StoredResults } from './block.js';
import { decodeFrame, readHistory } from './history.js';
import type { StoredBlock } from './stored-block.js';

/** EU Directive 98/6/EC, article 6a. History is never kept for less. */
export const PRIOR_PRICE_DAYS: number = 30;

const frameMemory = new Scratch();

/**
 * For prices whose discounts begin at `now`, finds the lowest price in force in the 30 days before, in
 * the same currency. It is stored, because a discount may outlast the history that it was found in.
 */
export async function setPriorPrices(
  store: Store,
  block: StoredBlock,
  slots: readonly number[],
  { before, after, now }: { before: StoredResults; after: StoredResults; now: number },
): Promise<void> {
  const since = now - PRIOR_PRICE_DAYS * DAY;
  const frames = await readHistory(store, block, since);
  const beginning = new Uint8Array(after.state.length);
  const consider = (slot: number, state: number, price: number): void => {
    const lowest = after.priorPrice[slot];
    if (state === after.state[slot] && (lowest === NO_PRIOR_PRICE || price < lowest))
      after.priorPrice[slot] = price;
  };
  for (const slot of slots) {
    beginning[slot] = 1;
    consider(slot, before.state[slot], before.price[slot]);
  }
  for (const bytes of frames) {
    frameMemory.reset();
    const frame = decodeFrame(block.name, bytes, frameMemory);
    if (frame.at <= since) continue;
    for (let i = 0; i < frame.slots.length; i++) {
      if (beginning[frame.slots[i]]) consider(frame.slots[i], frame.state[i], frame.price[i]);
    }
  }
}
