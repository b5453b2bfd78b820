import { crc32 } from 'node:zlib';
import { checkFormat, damaged, FORMAT } from './format.js';

/*
 * A binary document is "RP", two bytes of format version and a CRC-32 of all the rest, then fields that
 * start on multiples of 8 bytes. Numbers are little-endian.
 *
 * A column of whole numbers takes the smallest of three layouts: one value repeated; one usual value and
 * its exceptions; or every value, in the narrowest type that holds them.
 */
export type Column = Float64Array | Int32Array;

const MAGIC = 0x5052;
const HEADER_BYTES = 8;
const DENSE_TYPES = [Uint8Array, Uint16Array, Int32Array, Float64Array] as const;
const CONSTANT = DENSE_TYPES.length;
const SPARSE = CONSTANT + 1;

function padded(bytes: number): number {
  return (bytes + 7) & ~7;
}

function checksumOf(bytes: Buffer): number {
  return crc32(bytes.subarray(HEADER_BYTES), bytes.readUInt32LE(0));
}

function narrowestType(least: number, most: number): number {
  if (least >= 0 && most < 2 ** 16) return most < 2 ** 8 ? 0 : 1;
  return least >= -(2 ** 31) && most < 2 ** 31 ? 2 : 3;
}

/** Builds one document at a time in memory that it keeps. */
class BinaryWriter {
  #bytes: Buffer = Buffer.alloc(64 * 1024);
  #length: number = HEADER_BYTES;
  #exceptionSlots: Int32Array = new Int32Array(0);
  #exceptionValues: Float64Array = new Float64Array(0);

  bytes(value: Uint8Array): void {
    const offset = this.#field(0, value.length, value.length);
    this.#bytes.set(value, offset);
  }

  json(value: unknown): void {
    const text = JSON.stringify(value);
    const length = Buffer.byteLength(text);
    const offset = this.#field(0, length, length);
    this.#bytes.write(text, offset);
  }

  column(values: Column): void {
    const { length } = values;
    // A wrong guess at the usual value costs space, nothing else.
    const usual = values[0] === values[length >> 1] ? (values[0] ?? 0) : values[length - 1];
    let exceptions = 0;
    for (let i = 0; i < length && exceptions * 4 <= length; i++) if (values[i] !== usual) exceptions++;
    if (exceptions * 4 > length) {
      this.#dense(values);
      return;
    }
    const offset = this.#field(exceptions === 0 ? CONSTANT : SPARSE, exceptions, 8);
    this.#bytes.writeDoubleLE(usual, offset);
    if (exceptions > 0) this.#exceptions(values, usual, exceptions);
  }

  #exceptions(values: Column, usual: number, count: number): void {
    if (this.#exceptionSlots.length < count) {
      this.#exceptionSlots = new Int32Array(2 * count);
      this.#exceptionValues = new Float64Array(2 * count);
    }
    const slots = this.#exceptionSlots.subarray(0, count);
    const unusual = this.#exceptionValues.subarray(0, count);
    for (let i = 0, found = 0; found < count; i++) {
      if (values[i] === usual) continue;
      slots[found] = i;
      unusual[found++] = values[i];
    }
    this.#dense(slots);
    this.#dense(unusual);
  }

  #dense(values: Column): void {
    let least = 0;
    let most = 0;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value > most) most = value;
      else if (value < least) least = value;
    }
    const layout = narrowestType(least, most);
    const Type = DENSE_TYPES[layout];
    const offset = this.#field(layout, values.length, values.length * Type.BYTES_PER_ELEMENT);
    new Type(this.#bytes.buffer as ArrayBuffer, offset, values.length).set(values);
  }

  /** Writes a field's header and returns the offset of its body. May replace `#bytes`. */
  #field(layout: number, count: number, bodyBytes: number): number {
    const body = this.#length + 8;
    const end = body + padded(bodyBytes);
    if (end > this.#bytes.length) {
      const larger = Buffer.alloc(2 * end);
      this.#bytes.copy(larger, 0, 0, this.#length);
      this.#bytes = larger;
    }
    this.#bytes.writeDoubleLE(0, end - 8);
    this.#bytes.writeUInt32LE(layout, this.#length);
    this.#bytes.writeUInt32LE(count, this.#length + 4);
    this.#length = end;
    return body;
  }

  document(write: (writer: BinaryWriter) => void): Buffer {
    this.#length = HEADER_BYTES;
    write(this);
    const document = Buffer.allocUnsafe(this.#length);
    this.#bytes.copy(document, 0, 0, this.#length);
    document.writeUInt16LE(MAGIC, 0);
    document.writeUInt16LE(FORMAT, 2);
    document.writeUInt32LE(checksumOf(document), 4);
    return document;
  }
}

const sharedWriter = new BinaryWriter();

/** `write` must not encode another document. */
export function encodeBinary(
  write: (writer: Pick<BinaryWriter, 'bytes' | 'json' | 'column'>) => void,
): Buffer {
  return sharedWriter.document(write);
}

/** Reads a document's fields in the order in which they were written. */
export class BinaryReader {
  readonly #bytes: Buffer;
  #offset: number;

  private constructor(bytes: Buffer, offset: number) {
    this.#bytes = bytes;
    this.#offset = offset;
  }

  static open(name: string, stored: Buffer): BinaryReader {
    if (stored.length < HEADER_BYTES || stored.readUInt32LE(4) !== checksumOf(stored)) {
      throw damaged(name, 'its checksum does not match');
    }
    if (stored.readUInt16LE(0) !== MAGIC) throw damaged(name, 'it is not a binary document');
    checkFormat(name, stored.readUInt16LE(2));
    // Typed arrays need aligned memory, which a network client does not promise.
    const aligned = stored.byteOffset % 8 === 0 ? stored : Buffer.from(new Uint8Array(stored).buffer);
    return new BinaryReader(aligned, HEADER_BYTES);
  }

  /** A second reader at the same place. */
  fork(): BinaryReader {
    return new BinaryReader(this.#bytes, this.#offset);
  }

  get ended(): boolean {
    return this.#offset >= this.#bytes.length;
  }

  bytes(): Buffer {
    const length = this.#bytes.readUInt32LE(this.#offset + 4);
    const body = this.#skip(length);
    return this.#bytes.subarray(body, body + length);
  }

  json<Value>(): Value {
    return JSON.parse(this.bytes().toString());
  }

  column<Target extends Column>(target: Target): Target {
    const layout = this.#bytes.readUInt32LE(this.#offset);
    if (layout < CONSTANT) {
      target.set(this.#dense());
      return target;
    }
    target.fill(this.#bytes.readDoubleLE(this.#skip(8)));
    if (layout === SPARSE) {
      const slots = this.#dense();
      const values = this.#dense();
      for (let i = 0; i < slots.length; i++) target[slots[i]] = values[i];
    }
    return target;
  }

  #dense(): ArrayLike<number> {
    const Type = DENSE_TYPES[this.#bytes.readUInt32LE(this.#offset)];
    const count = this.#bytes.readUInt32LE(this.#offset + 4);
    const body = this.#skip(count * Type.BYTES_PER_ELEMENT);
    return new Type(this.#bytes.buffer as ArrayBuffer, this.#bytes.byteOffset + body, count);
  }

  #skip(bodyBytes: number): number {
    const body = this.#offset + 8;
    this.#offset = body + padded(bodyBytes);
    return body;
  }
}
