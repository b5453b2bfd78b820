import type { HistoryEntry } from '../../schemas/history.js';
import { DAY } from '../clock.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { currencyOfState, PRICED, REMOVED, statusName, statusOfState } from '../pricing/columns.js';
import { currencyCode } from '../pricing/currency.js';
import { formatMinor } from '../pricing/decimal.js';
import { fold } from '../pricing/fold.js';
import { Scratch } from '../storage/allocator.js';
import { BlockMoved, decodeFrame, readHistory } from './history.js';
import type { StoredBlock } from './stored-block.js';
import { priceKey, vBucketOf } from './vbucket.js';

const frameMemory = new Scratch();

/** History up to this instant has expired, whether or not the cleaner has come by. */
export function historyHorizon({ clock, options }: Engine): number {
  return clock.now() - options.historyDays * DAY;
}

/** Each price that was in force within the kept history, newest first. A removed price has one too. */
export async function readPriceHistory(
  engine: Engine,
  typedChannel: string,
  typedSku: string,
): Promise<HistoryEntry[]> {
  const [channel, sku] = [fold(typedChannel), typedSku.trim()];
  const since = historyHorizon(engine);
  for (;;) {
    const [block] = await engine.catalog.load([{ channel, vBucket: vBucketOf(channel, sku) }], ['skus']);
    const slot = block.skus().find(sku);
    try {
      const entries =
        slot < 0 ? [] : entriesOf(block, slot, await readHistory(engine.store, block, since), since);
      if (entries.length > 0) return entries;
      throw new RepriceError('not_found', `There is no price ${priceKey(channel, sku)}`);
    } catch (error) {
      if (!(error instanceof BlockMoved)) throw error;
    }
  }
}

/** A frame holds what its write replaced, so it dates the entry after it and gives the values of the one before. */
function entriesOf(
  block: StoredBlock,
  slot: number,
  frames: readonly Buffer[],
  since: number,
): HistoryEntry[] {
  const head = block.headColumns();
  const entries: HistoryEntry[] = [];
  let oldest = undatedEntry(head.state[slot], head.price[slot], null);
  for (const bytes of frames.toReversed()) {
    frameMemory.reset();
    const { at, revision, slots, state, price } = decodeFrame(block.name, bytes, frameMemory);
    if (at <= since) break;
    const position = slots.indexOf(slot);
    if (position < 0) continue;
    const from = new Date(at).toISOString();
    entries.push({ ...oldest, from, revision });
    oldest = undatedEntry(state[position], price[position], from);
  }
  return oldest.status === 'removed' ? entries : [...entries, oldest];
}

function undatedEntry(state: number, price: number, until: string | null): HistoryEntry {
  const [status, currency] = [statusOfState(state), currencyOfState(state)];
  return {
    from: null,
    until,
    revision: null,
    status: status === REMOVED ? 'removed' : statusName(status),
    price: status === PRICED ? formatMinor(price, currency) : null,
    currency: status === REMOVED ? null : currencyCode(currency),
  };
}
