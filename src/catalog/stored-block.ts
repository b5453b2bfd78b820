import type { BlockHead } from '../../schemas/catalog.js';
import type { Cas, StoredDocument } from '../ports.js';
import type { AttributeColumns } from '../pricing/columns.js';
import { type Allocator, heap } from '../storage/allocator.js';
import { BinaryReader } from '../storage/binary.js';
import { damaged } from '../storage/format.js';
import type { Block, InputAmounts, StoredResults } from './block.js';
import {
  decodeHead,
  decodeHeadColumns,
  EMPTY_COLUMNS,
  EMPTY_HEAD,
  type Head,
  type HeadColumns,
  INLINE,
} from './head.js';
import {
  decodeAmounts,
  decodeAttributes,
  decodeOffers,
  decodeSkus,
  SEGMENTS,
  type SegmentName,
} from './segments.js';
import type { Skus } from './skus.js';
import type { BlockRef } from './types.js';

export function blockKey(channelNumber: number, vBucket: number): string {
  return `block/${vBucket}/${channelNumber}`;
}

/**
 * A block's bytes as they were read, decoded on demand. Whatever reads a damaged part throws, so that one
 * damaged block in a batch fails alone. A block that was never written reads as empty.
 */
export class StoredBlock implements BlockRef {
  readonly channel: string;
  readonly vBucket: number;
  readonly key: string;
  /** Null if the block was never written. */
  readonly cas: Cas | null;
  /** The segments that were asked for and found. */
  readonly fetched: { [Name in SegmentName]?: Buffer } = {};
  /** Of the head. */
  readonly bytes: Buffer;
  #opened: { head: Head; columns: BinaryReader } | undefined;

  constructor(ref: BlockRef, key: string, stored: StoredDocument | undefined) {
    this.channel = ref.channel;
    this.vBucket = ref.vBucket;
    this.key = key;
    this.cas = stored?.cas ?? null;
    this.bytes = stored?.value ?? EMPTY_HEAD;
  }

  get name(): string {
    return `The block of channel "${this.channel}" in vBucket ${this.vBucket}`;
  }

  get head(): Head {
    return this.#open().head;
  }

  get info(): BlockHead {
    return this.head.info;
  }

  /** False if reading the head throws. */
  get readable(): boolean {
    try {
      this.#open();
      return true;
    } catch {
      return false;
    }
  }

  /** Throws if a document that the head links is damaged. */
  checkPart(bytes: Buffer): void {
    BinaryReader.open(this.name, bytes);
  }

  segmentKey(id: number): string {
    return `${this.key}/${id}`;
  }

  /** Undefined for a segment that was never written. */
  segment(name: SegmentName): BinaryReader | undefined {
    const position = SEGMENTS.indexOf(name);
    const bytes = this.info.segments[position] === INLINE ? this.head.inline[position] : this.fetched[name];
    if (bytes === undefined) throw damaged(this.name, `its ${name} segment is missing`);
    return bytes.length === 0 && this.info.segments[position] === INLINE
      ? undefined
      : BinaryReader.open(this.name, bytes);
  }

  skus(memory: Allocator = heap): Skus {
    return decodeSkus(this.#columnsOf('skus'), this.info.slots, memory);
  }

  attributes(memory: Allocator = heap): AttributeColumns {
    return decodeAttributes(this.#columnsOf('attributes'), this.info.slots, memory);
  }

  amounts(memory: Allocator = heap): InputAmounts {
    return decodeAmounts(this.#columnsOf('amounts'), this.info.slots, memory);
  }

  /** The results that need no segment. */
  headColumns(memory: Allocator = heap): HeadColumns {
    return decodeHeadColumns(this.#open().columns.fork(), this.info.slots, memory);
  }

  /** Needs the `offers` segment. */
  results(memory: Allocator = heap): StoredResults {
    const { state, price, regularPrice, changedAt } = this.headColumns(memory);
    const { discounts, priorPrice } = decodeOffers(this.#columnsOf('offers'), this.info.slots, memory);
    return { state, price, regularPrice, discounts, priorPrice, changedAt };
  }

  /** Needs the segments of `WHOLE_PRICES`. */
  decode(memory: Allocator = heap): Block {
    return {
      channel: this.channel,
      vBucket: this.vBucket,
      stamp: this.info.stamp,
      seq: this.info.seq,
      skus: this.skus(memory),
      attributes: this.attributes(memory),
      amounts: this.amounts(memory),
      results: this.results(memory),
    };
  }

  #columnsOf(name: SegmentName): BinaryReader {
    return this.segment(name) ?? BinaryReader.open(this.name, EMPTY_COLUMNS);
  }

  #open(): { head: Head; columns: BinaryReader } {
    if (!this.#opened) {
      const columns = BinaryReader.open(this.name, this.bytes);
      this.#opened = { head: decodeHead(columns), columns };
    }
    return this.#opened;
  }
}

export const WHOLE_PRICES: readonly SegmentName[] = ['skus', 'attributes', 'amounts', 'offers'];
