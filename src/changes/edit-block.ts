import type { Receipt, Tally } from '../../schemas/changes.js';
import type { BlockDraft } from '../catalog/block-draft.js';
import { NO_BYTES } from '../catalog/head.js';
import { indexUpdateOf } from '../catalog/index-update.js';
import { priceBlock } from '../catalog/price-block.js';
import { encodeAmounts, encodeAttributes, encodeSkus } from '../catalog/segments.js';
import type { IndexUpdate } from '../catalog/types.js';
import type { Engine } from '../engine.js';
import type { Write } from '../ports.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { encodeBinary } from '../storage/binary.js';
import { type BlockChanges, type ChangeBatch, offsetsOfRun } from './batch.js';
import { BlockEditor, type EditedBlock } from './block-editor.js';
import { emptyTally, isEmptyTally } from './tally.js';

export interface BlockOutcome {
  /** By position in the batch. */
  tallies: [submission: number, tally: Tally][];
  indexUpdate?: IndexUpdate;
}

export interface EditContext {
  engine: Engine;
  batch: ChangeBatch;
  rulebook: Rulebook;
  /** For each log, the batch's first offset. Whatever came before it has a stored outcome. */
  firstOffsets: Map<string, number>;
}

/**
 * Applies the changes that a block has not had yet. Those that it has had are only indexed again: their
 * first consumer may have died before it got that far.
 */
export async function editBlock(
  { engine, batch, rulebook, firstOffsets }: EditContext,
  draft: BlockDraft,
  changes: BlockChanges,
): Promise<{ write?: Write; result: BlockOutcome }> {
  const { block, info, memory } = draft;
  const editor = new BlockEditor(block, batch.records, changes.offsets.length, memory);
  const storedReceipts = block.segment('receipts')?.json<Receipt[]>() ?? [];
  const receipts = storedReceipts.filter(({ log, offset }) => offset >= (firstOffsets.get(log) ?? 0));
  const tallies: BlockOutcome['tallies'] = [];
  const revisited = new Set<number>();
  info.positions = { ...info.positions };
  let applied = false;

  for (const [run, { submission, replaces }] of changes.runs.entries()) {
    const { log, offset, guarded } = batch.submissions[submission];
    const offsets = offsetsOfRun(changes, run);
    if (!batch.dryRun && offset <= (block.info.positions[log] ?? -1)) {
      const slots = replaces ? new Array(info.slots).keys() : offsets.map((record) => editor.find(record));
      for (const slot of slots) if (slot >= 0) revisited.add(slot);
      const receipt = receipts.find((kept) => kept.log === log && kept.offset === offset);
      if (receipt) tallies.push([submission, receipt.tally]);
      continue;
    }
    const tally = emptyTally();
    batch.records.prefetch(offsets);
    for (const record of offsets) editor.apply(record, submission, guarded, tally);
    if (replaces) editor.removeUnnamed(submission, tally);
    tallies.push([submission, tally]);
    if (!isEmptyTally(tally)) receipts.push({ log, offset, tally });
    // Even where the changes cancel out: applied again later, they might not.
    info.positions[log] = offset;
    applied = true;
  }
  if (batch.dryRun) return { result: { tallies } };

  const edited = editor.finish(revisited.size > 0);
  const toIndex = revisited.size > 0 ? [...new Set([...revisited, ...edited.reindexed])] : edited.reindexed;
  const { channel, vBucket } = block;
  const { skus, attributes, amounts } = edited;
  const seq = applied ? info.seq : block.info.seq;
  const indexUpdate =
    toIndex.length > 0
      ? indexUpdateOf({ channel, vBucket, seq, skus, attributes }, engine.catalog.terms, toIndex)
      : undefined;
  const result = { tallies, indexUpdate };
  if (!applied) return { result };

  if (receipts.length + storedReceipts.length > 0) {
    draft.setSegment(
      'receipts',
      receipts.length > 0 ? encodeBinary((writer) => writer.json(receipts)) : NO_BYTES,
    );
  }
  storeInputs(draft, edited, engine.catalog.terms.size);
  const target = block.info.stamp > rulebook.revision ? await engine.rulebooks.forWriting() : rulebook;
  const { write } = await priceBlock(
    engine,
    draft,
    target,
    { channel, vBucket, attributes, amounts, skus },
    edited.edited,
  );
  return { write, result };
}

function storeInputs(draft: BlockDraft, edited: EditedBlock, terms: number): void {
  const { info, memory } = draft;
  if (edited.skus.count > info.slots) draft.setSegment('skus', encodeSkus(edited.skus, memory));
  if (edited.reindexed.length > 0) {
    draft.setSegment('attributes', encodeAttributes(edited.attributes, memory));
    info.terms = terms;
  }
  if (edited.amountsChanged) draft.setSegment('amounts', encodeAmounts(edited.amounts));
  info.slots = edited.skus.count;
  info.live = edited.live;
}
