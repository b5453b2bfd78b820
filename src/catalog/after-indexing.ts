import type { Engine } from '../engine.js';
import { Stopwatch } from '../stopwatch.js';
import { indexUpdateOf } from './index-update.js';
import { publishNotices } from './notices.js';
import { repriceBlocks } from './reprice-blocks.js';
import type { BlockRef } from './types.js';

export interface WrittenBlock extends BlockRef {
  seq: number;
  stamp: number;
}

/**
 * What must follow the indexing of changed blocks. A job that counted before the index had them may have
 * missed them, but then its revision is committed by now: either the job sees the price, or this sees the
 * revision.
 */
export async function afterIndexing(
  engine: Engine,
  blocks: readonly WrittenBlock[],
  stopwatch: Stopwatch = new Stopwatch(),
): Promise<void> {
  const { revision } = await engine.rulebooks.current();
  const behind = blocks.filter(({ stamp }) => stamp < revision);
  const notices = blocks.filter(({ stamp }) => stamp >= revision);
  for (const block of behind.length > 0 ? await repriceBlocks(engine, behind, revision, stopwatch) : []) {
    if ('seq' in block) notices.push(block);
    else engine.log.error({ err: block.error }, 'Could not bring a block up to the current revision');
  }
  await publishNotices(engine.bus, notices);
  stopwatch.lap('publish');
}

/** Treats blocks as redelivered changes of all their prices. Returns the errors of those that cannot be read. */
export async function reindexBlocks(engine: Engine, refs: readonly BlockRef[]): Promise<unknown[]> {
  const errors: unknown[] = [];
  for await (const group of engine.catalog.scan(refs, ['skus', 'attributes'])) {
    const blocks = group.flatMap((block) => {
      if (block.cas === null) return [];
      try {
        const { channel, vBucket, info } = block;
        return {
          channel,
          vBucket,
          seq: info.seq,
          stamp: info.stamp,
          skus: block.skus(),
          attributes: block.attributes(),
        };
      } catch (error) {
        errors.push(error);
        return [];
      }
    });
    if (blocks.length === 0) continue;
    await engine.index.put(blocks.map((block) => indexUpdateOf(block, engine.catalog.terms)));
    await afterIndexing(engine, blocks);
  }
  return errors;
}
