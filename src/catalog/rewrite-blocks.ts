import type { Engine } from '../engine.js';
import { isOutage } from '../errors.js';
import type { Write } from '../ports.js';
import { Stopwatch } from '../stopwatch.js';
import { Scratch } from '../storage/allocator.js';
import { BlockDraft } from './block-draft.js';
import type { SegmentChoice } from './catalog.js';
import { BlockMoved } from './history.js';
import type { StoredBlock } from './stored-block.js';
import type { BlockRef } from './types.js';

/** How one block ended. `seq` and `stamp` are those now stored. */
export type Rewritten<Result> = BlockRef &
  ({ seq: number; stamp: number; result: Result } | { error: unknown });

export interface Rewrite<Result> {
  segments: SegmentChoice;
  /** Runs again, on a fresh draft, whenever its write loses. Without a write the block stays as it is. */
  edit(draft: BlockDraft): Promise<{ write?: Write; result: Result }>;
  stopwatch?: Stopwatch;
}

const spareMemory: Scratch[] = [];

/**
 * The one way in which blocks are written: load, edit, compare-and-swap, and again for those that lost.
 * Yields blocks as they become durable. A block whose edit throws fails alone; an outage fails the call.
 */
export async function* rewriteBlocks<Result>(
  engine: Engine,
  refs: readonly BlockRef[],
  { segments, edit, stopwatch = new Stopwatch() }: Rewrite<Result>,
): AsyncGenerator<Rewritten<Result>[]> {
  const memory = spareMemory.pop() ?? new Scratch();
  for (let pending = refs; pending.length > 0; ) {
    const lost: BlockRef[] = [];
    for await (const blocks of engine.catalog.scan(pending, segments)) {
      stopwatch.lap('load');
      const ended: Rewritten<Result>[] = [];
      const writing: { write: Write; outcome: Rewritten<Result> }[] = [];
      for (const block of blocks) {
        const { channel, vBucket } = block;
        try {
          const draft = freshDraft(engine, block, memory);
          const { write, result } = await edit(draft);
          const { seq, stamp } = write ? draft.info : block.info;
          const outcome = { channel, vBucket, seq, stamp, result };
          if (write) writing.push({ write, outcome });
          else ended.push(outcome);
        } catch (error) {
          if (isOutage(error)) throw error;
          if (error instanceof BlockMoved) lost.push({ channel, vBucket });
          else ended.push({ channel, vBucket, error });
        }
      }
      stopwatch.lap('calculate');
      const versions = writing.length > 0 ? await engine.store.write(writing.map(({ write }) => write)) : [];
      writing.forEach(({ outcome }, i) => {
        (versions[i] === undefined ? lost : ended).push(outcome);
      });
      stopwatch.lap('write');
      yield ended;
    }
    pending = lost;
  }
  spareMemory.push(memory);
}

function freshDraft(engine: Engine, block: StoredBlock, memory: Scratch): BlockDraft {
  memory.reset();
  return new BlockDraft(block, engine.clock.now(), engine.random, memory);
}
