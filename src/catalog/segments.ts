import type { AttributeColumns, TermLists } from '../pricing/columns.js';
import type { Allocator } from '../storage/allocator.js';
import { type BinaryReader, encodeBinary } from '../storage/binary.js';
import type { InputAmounts, StoredResults } from './block.js';
import { Skus } from './skus.js';

/*
 * A block's columns are split by how often they change, so that a write leaves the rest in place.
 * A job rewrites only the head, which holds the prices themselves.
 */
export const SEGMENTS = ['skus', 'attributes', 'amounts', 'offers', 'receipts'] as const;
export type SegmentName = (typeof SEGMENTS)[number];

export type Offers = Pick<StoredResults, 'discounts' | 'priorPrice'>;

/** Lengths compress far better than offsets: most are alike. */
function lengthsOf(starts: Int32Array, slots: number, memory: Allocator): Int32Array {
  const lengths = memory.ints(slots);
  for (let slot = 0; slot < slots; slot++) lengths[slot] = starts[slot + 1] - starts[slot];
  return lengths;
}

function readStarts(reader: BinaryReader, slots: number, memory: Allocator): Int32Array {
  const starts = memory.ints(slots + 1);
  reader.column(starts.subarray(1));
  starts[0] = 0;
  for (let slot = 1, total = 0; slot <= slots; slot++) {
    total += starts[slot];
    starts[slot] = total;
  }
  return starts;
}

function readLists(reader: BinaryReader, slots: number, memory: Allocator): TermLists {
  const starts = readStarts(reader, slots, memory);
  return { starts, ids: reader.column(memory.ints(starts[slots])) };
}

export function encodeSkus({ bytes, starts, count }: Skus, memory: Allocator): Buffer {
  return encodeBinary((writer) => {
    writer.column(lengthsOf(starts, count, memory));
    writer.bytes(bytes.subarray(0, starts[count]));
  });
}

export function decodeSkus(reader: BinaryReader, slots: number, memory: Allocator): Skus {
  const starts = readStarts(reader, slots, memory);
  return new Skus(reader.bytes(), starts);
}

export function encodeAttributes(attributes: AttributeColumns, memory: Allocator): Buffer {
  return encodeBinary((writer) => {
    writer.column(attributes.baseCurrency);
    writer.column(attributes.brand);
    for (const { starts, ids } of [attributes.categories, attributes.tags]) {
      writer.column(lengthsOf(starts, attributes.slots, memory));
      writer.column(ids);
    }
  });
}

export function decodeAttributes(reader: BinaryReader, slots: number, memory: Allocator): AttributeColumns {
  return {
    slots,
    baseCurrency: reader.column(memory.ints(slots)),
    brand: reader.column(memory.ints(slots)),
    categories: readLists(reader, slots, memory),
    tags: readLists(reader, slots, memory),
  };
}

export function encodeAmounts({ basePrice, cost, version }: InputAmounts): Buffer {
  return encodeBinary((writer) => {
    for (const column of [basePrice, cost, version]) writer.column(column);
  });
}

export function decodeAmounts(reader: BinaryReader, slots: number, memory: Allocator): InputAmounts {
  return {
    basePrice: reader.column(memory.floats(slots)),
    cost: reader.column(memory.floats(slots)),
    version: reader.column(memory.floats(slots)),
  };
}

export function encodeOffers({ discounts, priorPrice }: Offers): Buffer {
  return encodeBinary((writer) => {
    writer.column(discounts);
    writer.column(priorPrice);
  });
}

export function decodeOffers(reader: BinaryReader, slots: number, memory: Allocator): Offers {
  return { discounts: reader.column(memory.ints(slots)), priorPrice: reader.column(memory.floats(slots)) };
}
