import type { TermLists } from '../pricing/columns.js';
import type { Allocator } from '../storage/allocator.js';
import type { RecordReader } from './records.js';

const STORED = -1;
const CLEARED = -2;

/** A block's categories or tags under edit. A replaced list stays in its record until the end. */
export class EditedLists {
  readonly #stored: TermLists;
  readonly #records: RecordReader;
  /** For each slot: the offset of its list in the records, `STORED` or `CLEARED`. */
  readonly #sources: Int32Array;

  constructor(stored: TermLists, records: RecordReader, capacity: number, memory: Allocator) {
    this.#stored = stored;
    this.#records = records;
    this.#sources = memory
      .ints(capacity)
      .fill(STORED)
      .fill(CLEARED, stored.starts.length - 1);
  }

  set(slot: number, recordOffset: number): void {
    this.#sources[slot] = recordOffset;
  }

  clear(slot: number): void {
    this.#sources[slot] = CLEARED;
  }

  /** Only for a slot that was stored. */
  differs(slot: number): boolean {
    if (this.#sources[slot] === STORED) return false;
    const { starts, ids } = this.#stored;
    const length = this.#lengthOf(slot);
    if (length !== starts[slot + 1] - starts[slot]) return true;
    for (let i = 0; i < length; i++) if (this.#itemOf(slot, i) !== ids[starts[slot] + i]) return true;
    return false;
  }

  /** On the heap, because the index reads it after the block is written. */
  build(slots: number): TermLists {
    const starts = new Int32Array(slots + 1);
    for (let slot = 0; slot < slots; slot++) starts[slot + 1] = starts[slot] + this.#lengthOf(slot);
    const ids = new Int32Array(starts[slots]);
    for (let slot = 0; slot < slots; slot++) {
      for (let at = starts[slot]; at < starts[slot + 1]; at++)
        ids[at] = this.#itemOf(slot, at - starts[slot]);
    }
    return { starts, ids };
  }

  #lengthOf(slot: number): number {
    const source = this.#sources[slot];
    if (source === STORED) return this.#stored.starts[slot + 1] - this.#stored.starts[slot];
    return source === CLEARED ? 0 : this.#records.listLength(source);
  }

  #itemOf(slot: number, position: number): number {
    const source = this.#sources[slot];
    const { starts, ids } = this.#stored;
    return source === STORED ? ids[starts[slot] + position] : this.#records.listItem(source, position);
  }
}
