import { reindexBlocks } from '../catalog/after-indexing.js';
import { BlockDraft } from '../catalog/block-draft.js';
import { INLINE } from '../catalog/head.js';
import { rewriteBlocks } from '../catalog/rewrite-blocks.js';
import { StoredBlock } from '../catalog/stored-block.js';
import type { BlockRef } from '../catalog/types.js';
import { SECOND } from '../clock.js';
import type { Engine } from '../engine.js';
import { type Caller, commit } from '../rulebook/commit.js';
import { recalculate } from '../rulebook/setting-changes.js';
import { heap } from '../storage/allocator.js';
import type { Findings } from './verify.js';

/** Indexes the blocks that differ again, and returns the id of the job that mends the prices, if any are wrong. */
export async function repair(
  engine: Engine,
  caller: Caller,
  { misindexed, wrongChannels }: Findings,
): Promise<string | null> {
  // The index takes an entry only at a higher `seq` than the wrong one has.
  const raised = rewriteBlocks(engine, misindexed, {
    segments: [],
    edit: async (draft) => ({
      write: draft.toWrite(draft.block.headColumns(draft.memory)),
      result: undefined,
    }),
  });
  for await (const blocks of raised) await reindexBlocks(engine, blocks);
  if (wrongChannels.size === 0) return null;
  const revision = await commit(engine, caller, () =>
    recalculate({ channel: [...wrongChannels] }, 'Repaired wrong prices'),
  );
  return revision.job?.id ?? null;
}

/** Replaces blocks by empty ones. Their prices and history are gone until they are imported again. */
export async function dropBlocks(engine: Engine, refs: readonly BlockRef[]): Promise<void> {
  const now = engine.clock.now();
  const writes = (await engine.catalog.load(refs, [])).map((block) => {
    const empty = new StoredBlock(block, block.key, undefined);
    const draft = new BlockDraft(empty, now, engine.random, heap);
    const old = block.readable ? block.info : undefined;
    // The index and the projections must see it as newer. No block is written every second since 1970.
    draft.info.seq = old ? old.seq + 1 : Math.floor(now / SECOND);
    for (const id of [...(old?.segments ?? []), ...(old?.history ?? []).map((link) => link.id)]) {
      if (id !== INLINE) draft.detach(id);
    }
    return { ...draft.toWrite(empty.headColumns()), cas: block.cas };
  });
  if (writes.length === 0) return;
  await engine.store.write(writes);
  await reindexBlocks(engine, refs);
}
