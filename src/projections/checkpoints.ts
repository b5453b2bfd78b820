import type { Checkpoint } from '../../schemas/projection.js';
import type { BlockRef } from '../catalog/types.js';
import { SHARES, VBUCKETS } from '../catalog/vbucket.js';
import { HOUR } from '../clock.js';
import type { Store } from '../ports.js';
import { readDocuments, updateDocument } from '../storage/documents.js';
import { recordKey } from './records.js';

/*
 * A projection has one checkpoint for each share of the vBuckets. It holds a number for each block: 560 for
 * 35 channels, and 16,000 at the limit of 1,000.
 */

export type SetAside = Checkpoint['setAside'][number];

export const ALL_SHARES: readonly number[] = Array.from({ length: SHARES }, (_, share) => share);
/** Keeps a checkpoint small. A handler that refuses more than this is itself at fault. */
export const SET_ASIDE_PER_SHARE: number = 250;
const BLOCKS_PER_CHANNEL = VBUCKETS / SHARES;
const EMPTY: Checkpoint = { generation: 0, owner: null, turn: 0, sent: [], due: {}, prices: 0, setAside: [] };

/** How an attempt to send one block's changes ended. */
export interface BlockOutcome {
  share: number;
  position: number;
  /** That of the block as it was read. */
  seq: number;
  /** Absent unless every price was handled or refused. Some may have reached the target even so. */
  done?: {
    prices: number;
    /** The `seq` that was due before the block was read. */
    due: number;
    /** The SKUs set aside earlier that were tried again. */
    retried: readonly string[];
    refused: readonly SetAside[];
  };
}

export function positionOf(channelNumber: number, vBucket: number): number {
  return channelNumber * BLOCKS_PER_CHANNEL + Math.floor(vBucket / SHARES);
}

/** `channels` are by number. */
export function blockAt(share: number, position: number, channels: readonly string[]): BlockRef {
  return {
    channel: channels[Math.floor(position / BLOCKS_PER_CHANNEL)],
    vBucket: share + (position % BLOCKS_PER_CHANNEL) * SHARES,
  };
}

export function checkpointKey(name: string, share: number): string {
  return `${recordKey(name)}/${share}`;
}

/** As they stand in that generation. */
export async function readCheckpoints(
  store: Store,
  name: string,
  generation: number,
  shares: readonly number[] = ALL_SHARES,
): Promise<Checkpoint[]> {
  const found = await readDocuments<Checkpoint>(
    store,
    shares.map((share) => checkpointKey(name, share)),
  );
  return found.map((stored) => inGeneration(stored?.content ?? EMPTY, generation));
}

export async function updateCheckpoint(
  store: Store,
  name: string,
  share: number,
  change: (checkpoint: Checkpoint) => Checkpoint | undefined,
): Promise<Checkpoint> {
  const key = checkpointKey(name, share);
  return (await updateDocument<Checkpoint>(store, key, (checkpoint = EMPTY) => change(checkpoint))) ?? EMPTY;
}

/** In a later generation, all that was sent is due again. */
export function inGeneration(checkpoint: Checkpoint, generation: number): Checkpoint {
  if (checkpoint.generation >= generation) return checkpoint;
  const due = { ...checkpoint.due };
  checkpoint.sent.forEach((seq, position) => {
    if (seq > 0) due[position] ??= seq;
  });
  return { ...checkpoint, generation, sent: [], due, prices: 0, setAside: [] };
}

/** Undefined if it knew all of this. */
export function withDue(
  checkpoint: Checkpoint,
  blocks: readonly { position: number; seq: number }[],
): Checkpoint | undefined {
  const due = { ...checkpoint.due };
  let changed = false;
  for (const { position, seq } of blocks) {
    if (seq <= (due[position] ?? checkpoint.sent[position] ?? 0)) continue;
    due[position] = seq;
    changed = true;
  }
  return changed ? { ...checkpoint, due } : undefined;
}

/** A target that fails now and then can look as if it refused a price, so none is set aside for good. */
export function isRetryDue({ at }: SetAside, now: number): boolean {
  return now - Date.parse(at) >= HOUR;
}

export function positionsToSend({ due, setAside }: Checkpoint, now: number): number[] {
  const retries = setAside.filter((price) => isRetryDue(price, now)).map(({ position }) => position);
  return [...new Set([...Object.keys(due).map(Number), ...retries])];
}

export function setAsideAfter(before: readonly SetAside[], { position, done }: BlockOutcome): SetAside[] {
  const kept = before.filter((price) => price.position !== position || !done?.retried.includes(price.sku));
  return [...kept, ...(done?.refused ?? [])];
}

/**
 * The checkpoint after an attempt. One that is not `alone` overlapped another projector's, and may have put
 * older values over that one's newer. So it moves nothing forward, and takes each block back to the `seq`
 * that it read, which makes every later change due again.
 */
export function settled(
  checkpoint: Checkpoint,
  outcomes: readonly BlockOutcome[],
  alone: boolean,
): Checkpoint {
  const sent = [...checkpoint.sent];
  const due = { ...checkpoint.due };
  let { prices, setAside } = checkpoint;
  for (const outcome of outcomes) {
    const { position, seq, done } = outcome;
    while (sent.length <= position) sent.push(0);
    if (alone && done) {
      sent[position] = seq;
      if (due[position] <= Math.max(seq, done.due)) delete due[position];
      prices += done.prices;
      setAside = setAsideAfter(setAside, outcome);
    } else if (sent[position] > seq) {
      due[position] ??= sent[position];
      sent[position] = seq;
    }
  }
  const owner = Object.keys(due).length > 0 ? checkpoint.owner : null;
  return { ...checkpoint, owner, turn: checkpoint.turn + 1, sent, due, prices, setAside };
}
