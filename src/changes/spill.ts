import { SHARES, shareOf } from '../catalog/vbucket.js';
import { DAY, SECOND } from '../clock.js';
import type { Store } from '../ports.js';
import { BinaryReader, encodeBinary } from '../storage/binary.js';
import { RecordWriter } from './records.js';

/** As base64, what stays below this fits in one message. */
const PART_BYTES = 256 * 1024;
/** Parts that a crash leaves behind go by themselves. */
const PART_SECONDS = (7 * DAY) / SECOND;

export interface SpilledShare {
  share: number;
  /** Keys of stored parts, in order. */
  parts: string[];
  /** The records after the last part. */
  rest: Buffer;
}

export function decodeRecords(name: string, bytes: Buffer): Buffer {
  return BinaryReader.open(name, bytes).bytes();
}

/** Sorts a request's records by share of the vBuckets, and moves them to the store as they pile up. */
export class Spill {
  readonly #store: Store;
  readonly #id: string;
  readonly #shares: ({ writer: RecordWriter; parts: string[] } | undefined)[] = new Array(SHARES);

  constructor(store: Store, id: string) {
    this.#store = store;
    this.#id = id;
  }

  writerOf(vBucket: number): RecordWriter {
    const share = shareOf(vBucket);
    this.#shares[share] ??= { writer: new RecordWriter(), parts: [] };
    return this.#shares[share].writer;
  }

  /** Awaiting this is what makes a slow store slow the sender. */
  async storeFullParts(): Promise<void> {
    if (!this.#shares.some((held) => held && held.writer.length >= PART_BYTES)) return;
    // Shares fill at about the same pace, so those that are nearly full join this commit.
    const writes = this.#shares.flatMap((held, share) => {
      if (!held || held.writer.length < 0.75 * PART_BYTES) return [];
      const key = `part/${this.#id}/${share}/${held.parts.length}`;
      held.parts.push(key);
      return { key, value: this.#take(held.writer), cas: null, ttlSeconds: PART_SECONDS };
    });
    await this.#store.write(writes);
  }

  /** The shares that have records or, with `all`, every share. Call `storeFullParts` first. */
  finish(all: boolean): SpilledShare[] {
    for (let share = 0; all && share < SHARES; share++) this.writerOf(share);
    return this.#shares.flatMap((held, share) =>
      held ? { share, parts: held.parts, rest: this.#take(held.writer) } : [],
    );
  }

  discard(): Promise<void> {
    return this.#store.remove(this.#shares.flatMap((held) => held?.parts ?? []));
  }

  #take(writer: RecordWriter): Buffer {
    return encodeBinary((document) => document.bytes(writer.take()));
  }
}
