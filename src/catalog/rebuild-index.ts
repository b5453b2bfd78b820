import type { RebuildCheckpoint } from '../../schemas/index-rebuild.js';
import type { Engine } from '../engine.js';
import { messageOf, RepriceError } from '../errors.js';
import { readDocument, updateDocument } from '../storage/documents.js';
import { reindexBlocks } from './after-indexing.js';
import type { IndexGeneration, RebuildableIndex } from './rebuildable-index.js';
import { VBUCKETS } from './vbucket.js';

const VBUCKETS_PER_CHECKPOINT = 32;

export interface RebuildOptions {
  /** Leaves a complete index as it is. */
  ifNeeded?: boolean;
  /** Completes the index without the blocks that cannot be read. Jobs then pass over those. */
  skipDamaged?: boolean;
  onProgress?(vBuckets: number): void;
}

export interface Rebuilt {
  generation: string;
  outcome: 'kept' | 'built' | 'resumed';
  /** Why each block that was skipped could not be read. */
  skipped: string[];
}

/**
 * Fills a new generation of the index from the blocks, or goes on with an unfinished one. Changes may go on
 * meanwhile: a block written before the generation began is read here, and a later one is indexed by its writer.
 */
export async function rebuildIndex(
  engine: Engine,
  index: RebuildableIndex,
  options: RebuildOptions = {},
): Promise<Rebuilt> {
  const { name, complete } = await generationToFill(index, options);
  if (complete) return { generation: name, outcome: 'kept', skipped: [] };

  const key = `index-rebuild/${name}`;
  const first = (await readDocument<RebuildCheckpoint>(engine.store, key))?.vBuckets ?? 0;
  // Only now that writes reach the new generation is it safe to miss a channel that is registered later.
  const channels = await engine.catalog.channels.list();
  const skipped: string[] = [];
  for (let from = first; from < VBUCKETS && channels.length > 0; from += VBUCKETS_PER_CHECKPOINT) {
    const refs = channels.flatMap((channel) =>
      Array.from({ length: VBUCKETS_PER_CHECKPOINT }, (_, offset) => ({ channel, vBucket: from + offset })),
    );
    skipped.push(...(await reindexBlocks(engine, refs)).map(messageOf));
    if (skipped.length > 0 && !options.skipDamaged) throw damagedBlocks(skipped);
    const vBuckets = from + VBUCKETS_PER_CHECKPOINT;
    await updateDocument<RebuildCheckpoint>(engine.store, key, () => ({ vBuckets }));
    options.onProgress?.(vBuckets);
  }
  await index.markComplete(name);
  await engine.store.remove([key]);
  return { generation: name, outcome: first > 0 ? 'resumed' : 'built', skipped };
}

async function generationToFill(index: RebuildableIndex, options: RebuildOptions): Promise<IndexGeneration> {
  const current = await index.generation();
  if (current && (!current.complete || options.ifNeeded)) return current;
  await index.replace(current?.name);
  const fresh = await index.generation();
  if (!fresh) throw new RepriceError('conflict', 'The new index was dropped as soon as it was created.');
  return fresh;
}

function damagedBlocks(reasons: string[]): RepriceError {
  return new RepriceError(
    'damaged',
    `${reasons.join('\n')}\nThe index stays incomplete, and jobs wait. Restore these blocks and run \`reprice index rebuild\` again, or add --skip-damaged to leave them out.`,
  );
}
