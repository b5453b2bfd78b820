import { setImmediate } from 'node:timers/promises';
import type { SegmentName } from '../catalog/segments.js';
import type { StoredBlock } from '../catalog/stored-block.js';
import type { BlockRef } from '../catalog/types.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import type { PricingInputs } from '../pricing/columns.js';
import type { Allocator } from '../storage/allocator.js';

/** A few milliseconds of work, after which other requests get their turn. */
const SLOTS_PER_TURN = 10_000;

export interface ReadOptions {
  /** Stops the work, with its reason as the error. */
  signal?: AbortSignal;
  /** One damaged block must not stop every change. The change's job names it. */
  skipDamaged?: boolean;
}

/** Makes something of each block that was ever written, in bounded memory and without hogging the thread. */
export async function* readBlocks<Result>(
  engine: Engine,
  refs: readonly BlockRef[],
  needsSkus: (block: BlockRef) => boolean,
  { signal, skipDamaged }: ReadOptions,
  read: (block: StoredBlock) => Result | undefined,
): AsyncGenerator<Result> {
  const segments = (block: BlockRef): SegmentName[] =>
    needsSkus(block) ? ['skus', 'attributes', 'amounts'] : ['attributes', 'amounts'];
  let slots = 0;
  for await (const group of engine.catalog.scan(refs, segments)) {
    for (const block of group) {
      signal?.throwIfAborted();
      if (block.cas === null) continue;
      let result: Result | undefined;
      try {
        slots += block.info.slots;
        result = read(block);
      } catch (error) {
        if (!(skipDamaged && error instanceof RepriceError && error.code === 'damaged')) throw error;
      }
      if (result !== undefined) yield result;
      if (slots < SLOTS_PER_TURN) continue;
      slots = 0;
      await setImmediate();
    }
  }
}

export function inputsOf(block: StoredBlock, withSkus: boolean, memory: Allocator): PricingInputs {
  return {
    channel: block.channel,
    vBucket: block.vBucket,
    attributes: block.attributes(memory),
    amounts: block.amounts(memory),
    skus: withSkus ? block.skus(memory) : undefined,
  };
}
