import { NO_VERSION } from '../catalog/block.js';
import type { PriceChange } from '../catalog/types.js';
import { NO_COST } from '../pricing/columns.js';
import { currencyNumber } from '../pricing/currency.js';
import { viewOf } from '../storage/binary.js';

/*
 * Validated price changes travel as binary records, so that 70M of them make no objects on their way
 * from the file to their block. A record has: length, fields, channel and vBucket (2 bytes each), row (4),
 * the SKU's length (1) and bytes, then those of the fields below that it has, in their order.
 */
export const BASE_PRICE: number = 1;
export const COST: number = 2;
const VERSION = 4;
export const BASE_CURRENCY: number = 8;
export const BRAND: number = 16;
export const CATEGORIES: number = 32;
export const TAGS: number = 64;
export const DELETED: number = 128;
/** A rejected row of a full sync: it changes nothing, and keeps its price from being removed. */
export const NAME_ONLY: number = 256;

const SKU_AT = 13;
const LONGEST_RECORD = 4096;

export type TermIds = (text: string) => number | undefined;

export class RecordWriter {
  length: number = 0;
  #bytes: Buffer = Buffer.allocUnsafe(0);
  #view: DataView = new DataView(this.#bytes.buffer);

  /** False, with nothing written, if one of its terms has no id yet. */
  add(change: PriceChange, channel: number, vBucket: number, idOf: TermIds, fields: number = 0): boolean {
    if (this.length + LONGEST_RECORD > this.#bytes.length) this.#grow();
    const view = this.#view;
    const start = this.length;
    const skuLength = this.#text(start + SKU_AT, change.sku);
    let at = start + SKU_AT + skuLength;
    let has = fields | (change.deleted ? DELETED : 0);
    if (change.basePrice !== undefined) {
      has |= BASE_PRICE;
      at = this.#float(at, change.basePrice);
    }
    if (change.cost !== undefined) {
      has |= COST;
      at = this.#float(at, change.cost ?? NO_COST);
    }
    if (change.version !== undefined) {
      has |= VERSION;
      at = this.#float(at, change.version);
    }
    if (change.baseCurrency !== undefined) {
      has |= BASE_CURRENCY;
      view.setUint16(at, currencyNumber(change.baseCurrency), true);
      at += 2;
    }
    if (change.brand !== undefined) {
      const id = change.brand === null ? 0 : idOf(change.brand);
      if (id === undefined) return false;
      has |= BRAND;
      view.setInt32(at, id, true);
      at += 4;
    }
    if (change.categories !== undefined) {
      has |= CATEGORIES;
      at = this.#list(at, change.categories, idOf);
      if (at < 0) return false;
    }
    if (change.tags !== undefined) {
      has |= TAGS;
      at = this.#list(at, change.tags, idOf);
      if (at < 0) return false;
    }
    view.setUint16(start, at - start, true);
    view.setUint16(start + 2, has, true);
    view.setUint16(start + 4, channel, true);
    view.setUint16(start + 6, vBucket, true);
    view.setUint32(start + 8, change.row, true);
    view.setUint8(start + 12, skuLength);
    this.length = at;
    return true;
  }

  /** The records so far, valid until the next `add`. The writer starts afresh. */
  take(): Buffer {
    const records = this.#bytes.subarray(0, this.length);
    this.length = 0;
    return records;
  }

  /** Returns its length in bytes. A native call costs more than copying a short ASCII text. */
  #text(at: number, text: string): number {
    const bytes = this.#bytes;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code > 0x7f) return bytes.write(text, at);
      bytes[at + i] = code;
    }
    return text.length;
  }

  #float(at: number, value: number): number {
    this.#view.setFloat64(at, value, true);
    return at + 8;
  }

  #list(at: number, texts: readonly string[] | null, idOf: TermIds): number {
    const count = texts?.length ?? 0;
    this.#view.setUint8(at, count);
    for (let i = 0; texts && i < count; i++) {
      const id = idOf(texts[i]);
      if (id === undefined) return -1;
      this.#view.setInt32(at + 1 + 4 * i, id, true);
    }
    return at + 1 + 4 * count;
  }

  #grow(): void {
    const bytes = Buffer.allocUnsafeSlow(2 * this.length + 2 * LONGEST_RECORD);
    this.#bytes.copy(bytes, 0, 0, this.length);
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer);
  }
}

/** A cursor over records. Its fields are those of the record last read, and count where `fields` says so. */
export class RecordReader {
  readonly bytes: Buffer;
  readonly view: DataView;
  fields: number = 0;
  row: number = 0;
  skuStart: number = 0;
  skuEnd: number = 0;
  basePrice: number = 0;
  cost: number = 0;
  version: number = NO_VERSION;
  baseCurrency: number = 0;
  brand: number = 0;
  /** Offsets for `listLength` and `listItem`. */
  categoriesAt: number = 0;
  tagsAt: number = 0;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.view = viewOf(bytes);
  }

  lengthAt(start: number): number {
    return this.view.getUint16(start, true);
  }

  channelAt(start: number): number {
    return this.view.getUint16(start + 4, true);
  }

  vBucketAt(start: number): number {
    return this.view.getUint16(start + 6, true);
  }

  /**
   * Pulls records that lie far apart into the processor's cache. In a loop this short, the waits for memory
   * overlap, where applying the records would wait for each in turn.
   */
  prefetch(starts: readonly number[]): void {
    const { bytes } = this;
    let seen = 0;
    for (let i = 0; i < starts.length; i++)
      seen ^= bytes[starts[i]] ^ bytes[Math.min(starts[i] + 56, bytes.length - 1)];
    this.fields = seen;
  }

  read(start: number): void {
    const view = this.view;
    const fields = view.getUint16(start + 2, true);
    this.fields = fields;
    this.row = view.getUint32(start + 8, true);
    this.skuStart = start + SKU_AT;
    this.skuEnd = this.skuStart + view.getUint8(start + 12);
    let at = this.skuEnd;
    if (fields & BASE_PRICE) {
      this.basePrice = view.getFloat64(at, true);
      at += 8;
    }
    if (fields & COST) {
      this.cost = view.getFloat64(at, true);
      at += 8;
    }
    this.version = fields & VERSION ? view.getFloat64(at, true) : NO_VERSION;
    if (fields & VERSION) at += 8;
    if (fields & BASE_CURRENCY) {
      this.baseCurrency = view.getUint16(at, true);
      at += 2;
    }
    if (fields & BRAND) {
      this.brand = view.getInt32(at, true);
      at += 4;
    }
    this.categoriesAt = at;
    this.tagsAt = fields & CATEGORIES ? at + 1 + 4 * this.listLength(at) : at;
  }

  get sku(): string {
    return this.bytes.toString('utf8', this.skuStart, this.skuEnd);
  }

  /** Whether the record would take a slot in a block that lacks its price. */
  get needsSlot(): boolean {
    if (this.fields & DELETED) return this.version !== NO_VERSION;
    return (this.fields & BASE_PRICE) !== 0 && (this.fields & BASE_CURRENCY) !== 0;
  }

  listLength(at: number): number {
    return this.view.getUint8(at);
  }

  listItem(at: number, position: number): number {
    return this.view.getInt32(at + 1 + 4 * position, true);
  }
}
