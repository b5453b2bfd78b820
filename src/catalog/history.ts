import type { Store } from '../ports.js';
import { type Allocator, heap } from '../storage/allocator.js';
import { BinaryReader, encodeBinary } from '../storage/binary.js';
import { damaged } from '../storage/format.js';
import type { StoredBlock } from './stored-block.js';

/**
 * What one write replaced. History keeps the earlier values, since the present ones are in the head:
 * the last 30 days are then complete without anything older, and old segments can simply be dropped.
 */
export interface HistoryFrame {
  at: number;
  revision: number;
  /** Rising. */
  slots: Int32Array;
  /** For each of `slots`, what was in force until `at`. State 0: the price did not exist. */
  state: Int32Array;
  price: Float64Array;
}

/** The block was written while its history was being read. Load it again. */
export class BlockMoved extends Error {}

export function encodeFrame({ at, revision, slots, state, price }: HistoryFrame, memory: Allocator): Buffer {
  // Gaps of 1, as in a full recalculation, take no space.
  const gaps = memory.ints(slots.length);
  for (let i = 0; i < slots.length; i++) gaps[i] = slots[i] - (i === 0 ? -1 : slots[i - 1]);
  return encodeBinary((writer) => {
    writer.json([at, revision, slots.length]);
    for (const column of [gaps, state, price]) writer.column(column);
  });
}

export function decodeFrame(name: string, bytes: Buffer, memory: Allocator = heap): HistoryFrame {
  const reader = BinaryReader.open(name, bytes);
  const [at, revision, count] = reader.json<number[]>();
  const slots = reader.column(memory.ints(count));
  for (let i = 0; i < count; i++) slots[i] += i === 0 ? -1 : slots[i - 1];
  return {
    at,
    revision,
    slots,
    state: reader.column(memory.ints(count)),
    price: reader.column(memory.floats(count)),
  };
}

export function encodeHistorySegment(frames: readonly Buffer[]): Buffer {
  return encodeBinary((writer) => {
    for (const frame of frames) writer.bytes(frame);
  });
}

/** The encoded frames of some of a block's history segments, in the order of `ids`. */
export async function readHistorySegments(
  store: Store,
  block: StoredBlock,
  ids: readonly number[],
): Promise<Buffer[]> {
  if (ids.length === 0) return [];
  const frames: Buffer[] = [];
  for (const segment of await store.get(ids.map((id) => block.segmentKey(id)))) {
    if (!segment) {
      const [head] = await store.get([block.key]);
      throw head?.cas === block.cas ? damaged(block.name, 'a history segment is missing') : new BlockMoved();
    }
    const reader = BinaryReader.open(block.name, segment.value);
    while (!reader.ended) frames.push(reader.bytes());
  }
  return frames;
}

/** Encoded frames, oldest first: every one later than `since`, and perhaps some before. */
export async function readHistory(store: Store, block: StoredBlock, since: number): Promise<Buffer[]> {
  const ids = block.info.history.filter((link) => link.newestAt > since).map((link) => link.id);
  return [...(await readHistorySegments(store, block, ids)), ...block.head.recentHistory];
}
