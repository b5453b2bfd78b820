import type { Scope } from '../../schemas/scope.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { fold } from '../pricing/fold.js';
import { Matcher } from '../pricing/match.js';
import { type Selector, selectorOf, selectsByTerm } from '../pricing/selector.js';
import type { Block } from './block.js';
import { blocksOfChannels } from './catalog.js';
import { type StoredBlock, WHOLE_PRICES } from './stored-block.js';
import type { BlockRef } from './types.js';
import { priceKey, VBUCKETS, vBucketOf } from './vbucket.js';

export interface FoundPrice {
  stored: StoredBlock;
  block: Block;
  slot: number;
}

export interface BlockPrices {
  block: Block;
  slots: number[];
}

/** Takes the channel and SKU as typed. Throws `not_found` for a price that is absent or was removed. */
export async function findPrice(engine: Engine, typedChannel: string, typedSku: string): Promise<FoundPrice> {
  const [channel, sku] = [fold(typedChannel), typedSku.trim()];
  const [stored] = await engine.catalog.load([{ channel, vBucket: vBucketOf(channel, sku) }], WHOLE_PRICES);
  const block = stored.decode();
  const slot = block.skus.find(sku);
  if (slot < 0 || block.attributes.baseCurrency[slot] === 0) {
    throw new RepriceError('not_found', `There is no price ${priceKey(channel, sku)}`);
  }
  return { stored, block, slot };
}

/** The prices in a scope, by channel, vBucket and slot, from the block `from` on. */
export async function* scanPrices(
  engine: Engine,
  scope: Scope,
  from?: BlockRef,
): AsyncGenerator<BlockPrices> {
  const selector = selectorOf(scope);
  const matcher = new Matcher([selector], engine.catalog.terms);
  if (selectsByTerm(selector)) await engine.index.refresh();
  for (const channel of await engine.catalog.channels.list()) {
    if ((from && channel < from.channel) || selector.channel?.includes(channel) === false) continue;
    const firstVBucket = channel === from?.channel ? from.vBucket : 0;
    const refs = (await candidateBlocks(engine, selector, channel)).filter(
      ({ vBucket }) => vBucket >= firstVBucket && matcher.coverage(channel, vBucket) !== 'none',
    );
    for await (const group of engine.catalog.scan(refs, WHOLE_PRICES)) {
      for (const stored of group) {
        if (stored.cas === null) continue;
        const block = stored.decode();
        const slots = matcher.slots(block);
        if (slots.length > 0) yield { block, slots };
      }
    }
  }
}

async function candidateBlocks(engine: Engine, selector: Selector, channel: string): Promise<BlockRef[]> {
  if (!selectsByTerm(selector)) return blocksOfChannels([channel]);
  const pages = Array.from({ length: VBUCKETS }, (_, vBucket) => ({ vBucket, channels: [channel] }));
  return (await engine.index.findBlocks([selector], pages)).sort((a, b) => a.vBucket - b.vBucket);
}
