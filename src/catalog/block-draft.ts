import type { BlockHead } from '../../schemas/catalog.js';
import type { Write } from '../ports.js';
import type { Allocator } from '../storage/allocator.js';
import { encodeHead, type HeadColumns, INLINE, NO_BYTES } from './head.js';
import { encodeHistorySegment } from './history.js';
import { SEGMENTS, type SegmentName } from './segments.js';
import type { StoredBlock } from './stored-block.js';

/** Below this, a document of its own costs more than rewriting the bytes with the head. */
const INLINE_BYTES = 1024;

/** The next version of a block, on its way to becoming one write. */
export class BlockDraft {
  readonly block: StoredBlock;
  readonly info: BlockHead;
  /** Valid until the next block's draft is made. */
  readonly memory: Allocator;
  recentHistory: Buffer[];
  readonly #random: () => number;
  readonly #inline: Buffer[];
  readonly #attach: { key: string; value: Buffer }[] = [];
  readonly #detach: string[] = [];

  constructor(block: StoredBlock, now: number, random: () => number, memory: Allocator) {
    const { info, inline, recentHistory } = block.head;
    this.block = block;
    this.memory = memory;
    this.info = {
      ...info,
      seq: info.seq + 1,
      writtenAt: Math.max(info.writtenAt, now),
      segments: [...info.segments],
    };
    this.recentHistory = recentHistory;
    this.#inline = [...inline];
    this.#random = random;
  }

  setSegment(name: SegmentName, bytes: Buffer): void {
    const position = SEGMENTS.indexOf(name);
    if (this.info.segments[position] !== INLINE) this.detach(this.info.segments[position]);
    const fits = bytes.length <= INLINE_BYTES;
    this.info.segments[position] = fits ? INLINE : this.attach(bytes);
    this.#inline[position] = fits ? bytes : NO_BYTES;
  }

  addHistory(frame: Buffer): void {
    this.recentHistory = [...this.recentHistory, frame];
    if (this.recentHistory.reduce((bytes, { length }) => bytes + length, 0) <= 2 * INLINE_BYTES) return;
    const segment = encodeHistorySegment(this.recentHistory);
    const link = { id: this.attach(segment), newestAt: this.info.writtenAt, bytes: segment.length };
    this.info.history = [...this.info.history, link];
    this.recentHistory = [];
  }

  /** Stores a segment under a fresh id, so that racing writers never share one. */
  attach(value: Buffer): number {
    const id = 1 + Math.floor(this.#random() * 2 ** 48);
    this.#attach.push({ key: this.block.segmentKey(id), value });
    return id;
  }

  detach(id: number): void {
    this.#detach.push(this.block.segmentKey(id));
  }

  toWrite(columns: HeadColumns): Write {
    const head = { info: this.info, inline: this.#inline, recentHistory: this.recentHistory };
    const value = encodeHead(head, columns, this.memory);
    return { key: this.block.key, cas: this.block.cas, value, attach: this.#attach, detach: this.#detach };
  }
}
