import type { Verification } from '../../schemas/maintenance.js';
import { blocksOfChannels } from '../catalog/catalog.js';
import { BlockMoved, readHistory } from '../catalog/history.js';
import { indexUpdateOf } from '../catalog/index-update.js';
import { resultColumns } from '../catalog/recalculate.js';
import { SEGMENTS } from '../catalog/segments.js';
import type { StoredBlock } from '../catalog/stored-block.js';
import type { BlockRef, IndexUpdate } from '../catalog/types.js';
import { priceKey } from '../catalog/vbucket.js';
import type { Engine } from '../engine.js';
import { isOutage, messageOf } from '../errors.js';
import { unsettledJobs } from '../jobs/unsettled.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { Scratch } from '../storage/allocator.js';

const MOST_FINDINGS = 100;

export interface Findings {
  report: Verification;
  wrongChannels: Set<string>;
  misindexed: BlockRef[];
  damaged: BlockRef[];
}

interface Check extends Findings {
  engine: Engine;
  rulebook: Rulebook;
  /** Blocks stamped below this may yet be reached by a job. */
  pendingBelow: number;
  memory: Scratch;
}

/** Recomputes every price of the channels, and compares with the store and the index. Writes nothing. */
export async function verify(engine: Engine, channels: readonly string[]): Promise<Findings> {
  const report = {
    prices: 0,
    wrongPrices: 0,
    pendingPrices: 0,
    wrongEntries: 0,
    damagedBlocks: 0,
    findings: [],
    repairJob: null,
  };
  const findings: Findings = { report, wrongChannels: new Set(), misindexed: [], damaged: [] };
  const memory = new Scratch();
  for (const channel of channels) {
    // A block that is written meanwhile is read again, under the rulebook of that time.
    for (let refs = blocksOfChannels([channel]); refs.length > 0; ) {
      const rulebook = await engine.rulebooks.current();
      const unfinished = (await unsettledJobs(engine)).filter(({ endedAt }) => endedAt === null);
      const check = {
        ...findings,
        engine,
        rulebook,
        memory,
        pendingBelow: Math.max(0, ...unfinished.map((job) => job.revision)),
      };
      await engine.index.refresh();
      const moved: BlockRef[] = [];
      for await (const blocks of engine.catalog.scan(refs, SEGMENTS))
        moved.push(...(await checkGroup(check, blocks)));
      refs = moved;
    }
  }
  return findings;
}

/** Returns the blocks that must be read again. */
async function checkGroup(check: Check, blocks: readonly StoredBlock[]): Promise<BlockRef[]> {
  const { engine, report } = check;
  const moved: BlockRef[] = [];
  const updates: IndexUpdate[] = [];
  for (const block of blocks.filter(({ cas }) => cas !== null)) {
    const { channel, vBucket } = block;
    try {
      if (block.info.stamp > check.rulebook.revision) throw new BlockMoved();
      await readHistory(engine.store, block, 0);
      block.segment('receipts');
      updates.push(checkPrices(check, block));
    } catch (error) {
      if (isOutage(error)) throw error;
      (error instanceof BlockMoved ? moved : check.damaged).push({ channel, vBucket });
      if (error instanceof BlockMoved) continue;
      report.damagedBlocks++;
      note(report, messageOf(error));
    }
  }
  for (const [i, count] of (await indexDifferences(engine, updates)).entries()) {
    if (count === 0) continue;
    const { channel, vBucket } = updates[i];
    check.misindexed.push({ channel, vBucket });
    report.wrongEntries += count;
    note(report, `The index differs from the block of channel "${channel}" in vBucket ${vBucket}`);
  }
  return moved;
}

function checkPrices(
  { engine, rulebook, memory, report, pendingBelow, wrongChannels }: Check,
  stored: StoredBlock,
): IndexUpdate {
  memory.reset();
  const { channel, vBucket, info } = stored;
  const [skus, attributes, results] = [stored.skus(), stored.attributes(), stored.results(memory)];
  const right = resultColumns(info.slots, memory);
  rulebook.pricer.price({ channel, vBucket, skus, attributes, amounts: stored.amounts(memory) }, right);
  report.prices += info.live;
  for (let slot = 0; slot < info.slots; slot++) {
    const isRight =
      results.state[slot] === right.state[slot] &&
      results.price[slot] === right.price[slot] &&
      results.regularPrice[slot] === right.regularPrice[slot];
    if (isRight) continue;
    if (info.stamp < pendingBelow) {
      report.pendingPrices++;
      continue;
    }
    report.wrongPrices++;
    wrongChannels.add(channel);
    note(
      report,
      `The price ${priceKey(channel, skus.at(slot))} is not what revision ${rulebook.revision} gives`,
    );
  }
  return indexUpdateOf({ channel, vBucket, seq: info.seq, skus, attributes }, engine.catalog.terms);
}

/** A difference counts only if it outlasts a refresh, in a block that has not been written since it was read. */
async function indexDifferences(
  { index, catalog }: Engine,
  updates: readonly IndexUpdate[],
): Promise<number[]> {
  const differences = updates.length > 0 ? await index.differences(updates) : [];
  if (differences.every((count) => count === 0)) return differences;
  await index.refresh();
  const again = await index.differences(updates);
  const blocks = await catalog.load(updates, []);
  return again.map((count, i) => (blocks[i].readable && blocks[i].info.seq === updates[i].seq ? count : 0));
}

function note({ findings }: Verification, finding: string): void {
  if (findings.length < MOST_FINDINGS) findings.push(finding);
}
