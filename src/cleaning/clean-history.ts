import type { HistoryCleaning } from '../../schemas/history.js';
import { publishNotices } from '../catalog/notices.js';
import { rewriteBlocks } from '../catalog/rewrite-blocks.js';
import type { BlockRef } from '../catalog/types.js';
import { VBUCKETS } from '../catalog/vbucket.js';
import { DAY } from '../clock.js';
import type { Engine } from '../engine.js';
import { readDocument, updateDocument } from '../storage/documents.js';
import { tidyHistory } from './tidy-history.js';

const KEY = 'cleaning/history';
const BLOCKS_PER_CLAIM = 128;
/** A pass gives way to jobs for so long. After that it goes on beside them, or a busy system would fill its disk. */
const PATIENCE = DAY;

/** Goes on with the daily pass over all blocks, if one is due. Several cleaners share it between them. */
export async function cleanHistory(engine: Engine, stopping?: AbortSignal): Promise<void> {
  while (!stopping?.aborted && (await mayGoOn(engine))) await tidyBlocks(engine, await claimBlocks(engine));
}

async function mayGoOn({ store, bus, clock }: Engine): Promise<boolean> {
  const place =
    (await readDocument<HistoryCleaning>(store, KEY)) ??
    (await updateDocument<HistoryCleaning>(store, KEY, (stored) =>
      stored ? undefined : { dueAt: clock.now() + DAY, claimed: null },
    ));
  if (!place || clock.now() < place.dueAt) return false;
  return clock.now() >= place.dueAt + PATIENCE || (await bus.lag('tasks', 'task-worker')) === 0;
}

/** The place moves before the work is done. What a cleaner then fails to do waits for the next pass. */
async function claimBlocks({ store, catalog, clock }: Engine): Promise<BlockRef[]> {
  const channels = await catalog.channels.list();
  let refs: BlockRef[] = [];
  await updateDocument<HistoryCleaning>(store, KEY, (place) => {
    refs = [];
    if (!place || clock.now() < place.dueAt) return undefined;
    const { claimed } = place;
    const goesOn = claimed !== null && claimed.vBuckets < VBUCKETS;
    const channel = goesOn ? claimed.channel : channels.find((name) => !claimed || name > claimed.channel);
    // Whole days after the last, so that passes do not drift later by the time that each takes.
    if (channel === undefined)
      return { dueAt: clock.now() + DAY - ((clock.now() - place.dueAt) % DAY), claimed: null };
    const first = goesOn ? claimed.vBuckets : 0;
    refs = Array.from({ length: BLOCKS_PER_CLAIM }, (_, i) => ({ channel, vBucket: first + i }));
    return { ...place, claimed: { channel, vBuckets: first + BLOCKS_PER_CLAIM } };
  });
  return refs;
}

async function tidyBlocks(engine: Engine, refs: readonly BlockRef[]): Promise<void> {
  for (let pending = refs; pending.length > 0; ) {
    const unfinished: BlockRef[] = [];
    const groups = rewriteBlocks(engine, pending, {
      segments: [],
      edit: (draft) => tidyHistory(engine, draft),
    });
    for await (const blocks of groups) {
      const written: (BlockRef & { seq: number })[] = [];
      for (const block of blocks) {
        if ('error' in block)
          engine.log.error({ err: block.error }, 'Could not clean the history of a block');
        else if (block.result !== 'untouched') written.push(block);
        if ('result' in block && block.result === 'unfinished') unfinished.push(block);
      }
      // No price changed, but `seq` rose, and a projection's checkpoint follows it.
      await publishNotices(engine.bus, written);
    }
    pending = unfinished;
  }
}
