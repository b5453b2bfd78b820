import type { Engine } from '../engine.js';
import type { Stopwatch } from '../stopwatch.js';
import { priceBlock } from './price-block.js';
import { needsSkus } from './recalculate.js';
import { type Rewritten, rewriteBlocks } from './rewrite-blocks.js';
import type { SegmentName } from './segments.js';
import type { StoredBlock } from './stored-block.js';
import type { BlockRef } from './types.js';

/**
 * Brings blocks up to at least `revision`, and says how many prices of each moved. The stamp rises even
 * where none did, so that the late write of a stalled worker with an older rulebook loses its swap.
 */
export async function repriceBlocks(
  engine: Engine,
  refs: readonly BlockRef[],
  revision: number,
  stopwatch?: Stopwatch,
): Promise<Rewritten<number>[]> {
  const rulebook = await engine.rulebooks.forWriting();
  const isBehind = (block: StoredBlock): boolean => block.cas !== null && block.info.stamp < revision;
  const segments = (block: StoredBlock): SegmentName[] => {
    if (!isBehind(block)) return [];
    return needsSkus(rulebook, block)
      ? ['skus', 'attributes', 'amounts', 'offers']
      : ['attributes', 'amounts', 'offers'];
  };

  const outcomes: Rewritten<number>[] = [];
  const groups = rewriteBlocks(engine, refs, {
    segments,
    stopwatch,
    async edit(draft) {
      const { block, memory } = draft;
      if (!isBehind(block)) return { result: 0 };
      const { write, changed } = await priceBlock(engine, draft, rulebook, {
        channel: block.channel,
        vBucket: block.vBucket,
        attributes: block.attributes(memory),
        amounts: block.amounts(memory),
        skus: needsSkus(rulebook, block) ? block.skus(memory) : undefined,
      });
      return { write, result: changed };
    },
  });
  for await (const group of groups) outcomes.push(...group);
  return outcomes;
}
