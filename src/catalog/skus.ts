import { viewOf } from '../storage/binary.js';
import type { SkuColumn } from './block.js';

/** Below this many look-ups, comparing every SKU is cheaper than hashing every SKU. */
const LOOK_UPS_WITHOUT_TABLE = 4;

function hash(bytes: DataView, start: number, end: number): number {
  let value = 0;
  let at = start;
  for (; at + 4 <= end; at += 4) value = mix(value ^ bytes.getInt32(at, true));
  for (; at < end; at++) value = mix(value ^ bytes.getUint8(at));
  return mix(value);
}

function mix(value: number): number {
  const product = Math.imul(value, 0x9e3779b1);
  return product ^ (product >>> 16);
}

/** A block's SKUs, kept as bytes: making strings of them all would cost more than pricing them. */
export class Skus implements SkuColumn {
  bytes: Buffer;
  starts: Int32Array;
  count: number;
  /** Open addressing: a slot plus one, or 0 where empty. */
  #table: Int32Array | undefined;
  #lookUps: number = 0;

  constructor(bytes: Buffer, starts: Int32Array) {
    this.bytes = bytes;
    this.starts = starts;
    this.count = starts.length - 1;
  }

  at(slot: number): string {
    return this.bytes.toString('utf8', this.starts[slot], this.starts[slot + 1]);
  }

  find(sku: string): number {
    const bytes = Buffer.from(sku);
    return this.findBytes(viewOf(bytes), 0, bytes.length);
  }

  findBytes(source: DataView, start: number, end: number): number {
    if (this.#lookUps++ < LOOK_UPS_WITHOUT_TABLE) {
      for (let slot = 0; slot < this.count; slot++) if (this.#equals(slot, source, start, end)) return slot;
      return -1;
    }
    const table = this.#table ?? this.#buildTable();
    const mask = table.length - 1;
    for (let cell = hash(source, start, end) & mask; table[cell] !== 0; cell = (cell + 1) & mask) {
      if (this.#equals(table[cell] - 1, source, start, end)) return table[cell] - 1;
    }
    return -1;
  }

  /**
   * Gives a SKU that is not here yet the next slot. Never writes to the stored bytes. Where it has to grow,
   * it does so for `room` SKUs at once, this one included.
   */
  append(source: DataView, start: number, end: number, room: number): number {
    const slot = this.count++;
    const used = this.starts[slot];
    if (this.count === this.starts.length) {
      const starts = new Int32Array(this.count + room);
      starts.set(this.starts);
      this.starts = starts;
      this.#table = undefined;
    }
    if (used + end - start > this.bytes.length) {
      this.bytes = Buffer.concat([this.bytes], used + (end - start) * room + (used >> 1));
    }
    for (let i = start; i < end; i++) this.bytes[used + i - start] = source.getUint8(i);
    this.starts[slot + 1] = used + end - start;
    if (this.#table) enter(this.#table, hash(source, start, end), slot);
    return slot;
  }

  #equals(slot: number, source: DataView, start: number, end: number): boolean {
    const from = this.starts[slot];
    if (this.starts[slot + 1] - from !== end - start) return false;
    // SKUs share prefixes far more often than suffixes.
    for (let i = end - start - 1; i >= 0; i--)
      if (this.bytes[from + i] !== source.getUint8(start + i)) return false;
    return true;
  }

  #buildTable(): Int32Array {
    const table = new Int32Array(2 ** Math.ceil(Math.log2(3 * this.starts.length)));
    const { starts, count } = this;
    const view = viewOf(this.bytes);
    for (let slot = 0; slot < count; slot++) enter(table, hash(view, starts[slot], starts[slot + 1]), slot);
    this.#table = table;
    return table;
  }
}

function enter(table: Int32Array, hashed: number, slot: number): void {
  const mask = table.length - 1;
  let cell = hashed & mask;
  while (table[cell] !== 0) cell = (cell + 1) & mask;
  table[cell] = slot + 1;
}
