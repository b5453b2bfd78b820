import type { Tally } from '../../schemas/changes.js';
import { afterIndexing, type WrittenBlock } from '../catalog/after-indexing.js';
import { rewriteBlocks } from '../catalog/rewrite-blocks.js';
import { SEGMENTS } from '../catalog/segments.js';
import type { BlockRef, IndexUpdate } from '../catalog/types.js';
import type { Engine } from '../engine.js';
import { messageOf } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Stopwatch } from '../stopwatch.js';
import {
  type BlockChanges,
  type ChangeBatch,
  type ChangesByBlock,
  groupByBlock,
  offsetsOfRun,
} from './batch.js';
import { NEW_PRICE_NEEDS } from './block-editor.js';
import { editBlock } from './edit-block.js';
import { DELETED, NAME_ONLY } from './records.js';
import { addTally, emptyTally, keepFirstErrors, reject } from './tally.js';

export const TOO_MANY_CHANNELS: string = `A catalogue holds at most ${LIMITS.channels.toLocaleString('en')} channels`;

/**
 * Applies a batch with one write for each block, in the protocol's order: the block, the index, the revision
 * check, the notice. Safe to repeat. Returns a tally for each submission.
 */
export async function applyChanges(
  engine: Engine,
  batch: ChangeBatch,
  stopwatch: Stopwatch,
): Promise<Tally[]> {
  const { catalog } = engine;
  const byBlock = groupByBlock(batch);
  const tallies = batch.submissions.map(emptyTally);
  const [rulebook] = await Promise.all([engine.rulebooks.forWriting(), catalog.terms.load()]);
  const refs = await registeredBlocks(engine, batch, byBlock, tallies);
  // Jobs go through blocks by vBucket, and a store keeps together what was first written together.
  refs.sort((a, b) => a.vBucket - b.vBucket);
  const changesOf = ({ channel, vBucket }: BlockRef): BlockChanges =>
    byBlock.get(channel)?.get(vBucket) as BlockChanges;
  const firstOffsets = new Map(batch.submissions.toReversed().map(({ log, offset }) => [log, offset]));
  const context = { engine, batch, rulebook, firstOffsets };

  const written: WrittenBlock[] = [];
  const groups = rewriteBlocks(engine, refs, {
    segments: SEGMENTS,
    edit: (draft) => editBlock(context, draft, changesOf(draft.block)),
    stopwatch,
  });
  for await (const group of groups) {
    const updates: IndexUpdate[] = [];
    for (const block of group) {
      if ('error' in block) {
        rejectAll(batch, changesOf(block), tallies, messageOf(block.error));
        continue;
      }
      const { result, ...stored } = block;
      for (const [submission, tally] of result.tallies) addTally(tallies[submission], tally);
      if (result.indexUpdate) updates.push(result.indexUpdate);
      written.push(stored);
    }
    if (updates.length > 0) await engine.index.put(updates);
    stopwatch.lap('index');
  }
  if (!batch.dryRun) await afterIndexing(engine, written, stopwatch);
  return tallies.map(keepFirstErrors);
}

/** Channels are few and for good, so a row that is going to be rejected does not register one. */
async function registeredBlocks(
  { catalog: { channels } }: Engine,
  batch: ChangeBatch,
  byBlock: ChangesByBlock,
  tallies: Tally[],
): Promise<BlockChanges[]> {
  const blocksOf = (channel: string): BlockChanges[] => [...(byBlock.get(channel)?.values() ?? [])];
  if (batch.dryRun) return [...byBlock.keys()].flatMap(blocksOf);
  const needsSlot = (offset: number): boolean => {
    batch.records.read(offset);
    return batch.records.needsSlot;
  };
  const isNeeded = (channel: string): boolean =>
    blocksOf(channel).some(({ offsets }) => offsets.some(needsSlot));
  await channels.learn(byBlock.keys());
  await channels.register(
    [...byBlock.keys()].filter((name) => channels.numberOf(name) === undefined && isNeeded(name)),
  );
  return [...byBlock.keys()].flatMap((channel) => {
    if (channels.numberOf(channel) !== undefined) return blocksOf(channel);
    const reason = isNeeded(channel) ? TOO_MANY_CHANNELS : NEW_PRICE_NEEDS;
    for (const changes of blocksOf(channel)) rejectAll(batch, changes, tallies, reason, NAME_ONLY | DELETED);
    return [];
  });
}

function rejectAll(
  { records }: ChangeBatch,
  changes: BlockChanges,
  tallies: Tally[],
  reason: string,
  exceptFields: number = NAME_ONLY,
): void {
  for (const [run, { submission }] of changes.runs.entries()) {
    for (const offset of offsetsOfRun(changes, run)) {
      records.read(offset);
      if (records.fields & exceptFields) continue;
      reject(tallies[submission], { row: records.row, reason, channel: changes.channel, sku: records.sku });
    }
  }
}
