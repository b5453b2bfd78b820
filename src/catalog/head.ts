import type { BlockHead } from '../../schemas/catalog.js';
import { type Allocator, heap } from '../storage/allocator.js';
import { BinaryReader, encodeBinary } from '../storage/binary.js';
import type { StoredResults } from './block.js';
import { type Offers, SEGMENTS } from './segments.js';

export type HeadColumns = Omit<StoredResults, keyof Offers>;

/** The one document of a block that is swapped. It links all the others, which never change. */
export interface Head {
  info: BlockHead;
  /** For each segment, its bytes if it lies in the head. */
  inline: Buffer[];
  /** The newest history frames, until they are enough for a segment. */
  recentHistory: Buffer[];
}

export const INLINE: number = 0;
export const NO_BYTES: Buffer = Buffer.alloc(0);

const LINK_FIELDS = 3;

export function encodeHead(
  { info, inline, recentHistory }: Head,
  columns: HeadColumns,
  memory: Allocator,
): Buffer {
  // Mostly zeros, which take no space.
  const saving = memory.floats(info.slots);
  const { regularPrice, price } = columns;
  for (let slot = 0; slot < saving.length; slot++) saving[slot] = regularPrice[slot] - price[slot];
  // As JSON, months of links would take longer to write than the prices.
  const { history, ...fields } = info;
  const links = memory.floats(history.length * LINK_FIELDS);
  history.forEach(({ id, newestAt, bytes }, link) => {
    links[link * LINK_FIELDS] = id;
    links[link * LINK_FIELDS + 1] = newestAt;
    links[link * LINK_FIELDS + 2] = bytes;
  });
  return encodeBinary((writer) => {
    writer.json([fields, recentHistory.length]);
    writer.floats(links);
    for (const bytes of [...inline, ...recentHistory]) writer.bytes(bytes);
    for (const column of [columns.state, columns.price, saving, columns.changedAt]) writer.column(column);
  });
}

/** Leaves the reader at the columns. */
export function decodeHead(reader: BinaryReader): Head {
  const [info, frames] = reader.json<[BlockHead, number]>();
  const links = reader.floats();
  info.history = [];
  for (let at = 0; at < links.length; at += LINK_FIELDS) {
    info.history.push({ id: links[at], newestAt: links[at + 1], bytes: links[at + 2] });
  }
  const inline = SEGMENTS.map(() => reader.bytes());
  const recentHistory: Buffer[] = [];
  while (recentHistory.length < frames) recentHistory.push(reader.bytes());
  return { info, inline, recentHistory };
}

export function decodeHeadColumns(reader: BinaryReader, slots: number, memory: Allocator): HeadColumns {
  const state = reader.column(memory.ints(slots));
  const price = reader.column(memory.floats(slots));
  const regularPrice = reader.column(memory.floats(slots));
  for (let slot = 0; slot < slots; slot++) regularPrice[slot] += price[slot];
  return { state, price, regularPrice, changedAt: reader.column(memory.floats(slots)) };
}

/** Serves as any segment of a block with no slots. */
export const EMPTY_COLUMNS: Buffer = encodeBinary((writer) => {
  for (let i = 0; i < 6; i++) writer.column(new Int32Array(0));
});

/** How a block that was never written reads. */
export const EMPTY_HEAD: Buffer = encodeHead(
  {
    info: {
      stamp: 0,
      seq: 0,
      writtenAt: 0,
      slots: 0,
      live: 0,
      terms: 1,
      segments: SEGMENTS.map(() => INLINE),
      history: [],
      positions: {},
    },
    inline: SEGMENTS.map(() => NO_BYTES),
    recentHistory: [],
  },
  decodeHeadColumns(BinaryReader.open('An empty block', EMPTY_COLUMNS), 0, heap),
  heap,
);
