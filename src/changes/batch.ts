import type { BlockRef } from '../catalog/types.js';
import { VBUCKETS } from '../catalog/vbucket.js';
import type { RecordReader } from './records.js';

/** The price changes of one message on the bus. */
export interface Submission {
  log: string;
  offset: number;
  /** Its records run from the end of the submission before it up to here. */
  end: number;
  channels: readonly string[];
  guarded: boolean;
  /** For a full sync, the blocks whose prices are removed unless it names them. */
  replaces?: readonly BlockRef[];
}

/** Submissions in the order of their logs, and all their records. */
export interface ChangeBatch {
  records: RecordReader;
  submissions: readonly Submission[];
  dryRun: boolean;
}

/** What a batch holds for one block. */
export interface BlockChanges extends BlockRef {
  /** Of records, in order. */
  offsets: number[];
  /** For each submission that concerns the block: its position in the batch, and where its offsets begin. */
  runs: { submission: number; from: number; replaces: boolean }[];
}

/** Each channel's blocks, by vBucket. */
export type ChangesByBlock = Map<string, Map<number, BlockChanges>>;

export function groupByBlock({ records, submissions }: ChangeBatch): ChangesByBlock {
  const byChannel: ChangesByBlock = new Map();
  const join = ({ channel, vBucket }: BlockRef, submission: number, replaces: boolean): BlockChanges => {
    const blocks = byChannel.get(channel) ?? new Map<number, BlockChanges>();
    const changes = blocks.get(vBucket) ?? { channel, vBucket, offsets: [], runs: [] };
    byChannel.set(channel, blocks.set(vBucket, changes));
    if (changes.runs.at(-1)?.submission !== submission) {
      changes.runs.push({ submission, from: changes.offsets.length, replaces });
    }
    return changes;
  };
  let offset = 0;
  for (const [submission, { end, channels, replaces = [] }] of submissions.entries()) {
    for (const ref of replaces) join(ref, submission, true);
    const joined = new Map<number, BlockChanges>();
    for (; offset < end; offset += records.lengthAt(offset)) {
      const channel = records.channelAt(offset);
      const vBucket = records.vBucketAt(offset);
      let changes = joined.get(channel * VBUCKETS + vBucket);
      if (!changes) {
        changes = join({ channel: channels[channel], vBucket }, submission, false);
        joined.set(channel * VBUCKETS + vBucket, changes);
      }
      changes.offsets.push(offset);
    }
  }
  return byChannel;
}

export function offsetsOfRun({ offsets, runs }: BlockChanges, run: number): number[] {
  return offsets.slice(runs[run].from, runs[run + 1]?.from);
}
