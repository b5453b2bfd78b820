import { crc32 } from 'node:zlib';
import { checkFormat, damaged, FORMAT } from './format.js';

/*
 * A binary document is "RP", two bytes of format version and a CRC-32 of all the rest, then fields that
 * start on multiples of 8 bytes. Numbers are little-endian.
 *
 * A column of whole numbers takes one of three layouts: one value repeated; one usual value and
 * its exceptions; or every value, in the narrowest type that holds them.
 */
export type Column = Float64Array | Int32Array;

const MAGIC = 0x5052;
const HEADER_BYTES = 8;
const DENSE_TYPES = [Uint8Array, Uint16Array, Int32Array, Float64Array] as const;
const [UINT8, UINT16, INT32, FLOAT64, CONSTANT, SPARSE] = [0, 1, 2, 3, 4, 5];
const SAMPLES = 64;

function workColumns(length: number): Record<'ints' | 'slots' | 'exceptions', Int32Array> {
  return { ints: new Int32Array(length), slots: new Int32Array(length), exceptions: new Int32Array(length) };
}

/** The column in hand. V8 compiles loops over these far better than over arrays that vary from call to call. */
const work = workColumns(65_536);

function makeRoom(length: number): void {
  if (length > work.ints.length) Object.assign(work, workColumns(2 * length));
}

export function viewOf({ buffer, byteOffset, byteLength }: Buffer): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

function padded(bytes: number): number {
  return (bytes + 7) & ~7;
}

function checksumOf(bytes: Buffer): number {
  return crc32(bytes.subarray(HEADER_BYTES), bytes.readUInt32LE(0));
}

/** Compared natively, which is many times faster than a loop. */
function isConstant({ buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: width }: Column): boolean {
  const bytes = Buffer.from(buffer, byteOffset, byteLength);
  return byteLength === 0 || bytes.compare(bytes, width, byteLength, 0, byteLength - width) === 0;
}

/** False if a value does not fit. */
function narrow(values: Float64Array): boolean {
  const { ints } = work;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if ((value | 0) !== value) return false;
    ints[i] = value;
  }
  return true;
}

/** Returns their count. Where they lie is too random to predict, so finding one is not a branch. */
function findExceptions(length: number, usual: number): number {
  const { ints, slots, exceptions } = work;
  let count = 0;
  for (let i = 0; i < length; i++) {
    const value = ints[i];
    slots[count] = i;
    exceptions[count] = value;
    count += Number(value !== usual);
  }
  return count;
}

function placeExceptions(count: number): void {
  const { ints, slots, exceptions } = work;
  for (let i = 0; i < count; i++) ints[slots[i]] = exceptions[i];
}

/** A guess, from a few of the values. A wrong one costs space or time, nothing else. */
function usualValue(values: Int32Array): number | undefined {
  const stride = Math.ceil(values.length / SAMPLES);
  let candidate = 0;
  let lead = 0;
  for (let i = 0; i < values.length; i += stride) {
    if (lead === 0) candidate = values[i];
    lead += values[i] === candidate ? 1 : -1;
  }
  return lead * stride * 8 >= values.length ? candidate : undefined;
}

function narrowestType(values: Int32Array): number {
  let bits = 0;
  for (let i = 0; i < values.length && bits >>> 16 === 0; i++) bits |= values[i];
  if (bits >>> 16 !== 0) return INT32;
  return bits >>> 8 === 0 ? UINT8 : UINT16;
}

/** Builds one document at a time in memory that it keeps. */
class BinaryWriter {
  #bytes: Buffer = Buffer.alloc(64 * 1024);
  #length: number = HEADER_BYTES;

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

  floats(values: Float64Array): void {
    this.#dense(values, FLOAT64);
  }

  column(values: Column): void {
    if (isConstant(values)) {
      this.#usual(CONSTANT, values[0] ?? 0);
      return;
    }
    makeRoom(values.length);
    if (values instanceof Int32Array) work.ints.set(values);
    else if (!narrow(values)) {
      this.#dense(values, FLOAT64);
      return;
    }
    const ints = work.ints.subarray(0, values.length);
    if (!this.#sparse(ints)) this.#dense(ints, narrowestType(ints));
  }

  /** False, with nothing written, unless most values are the same. */
  #sparse(values: Int32Array): boolean {
    const usual = usualValue(values);
    if (usual === undefined) return false;
    const count = findExceptions(values.length, usual);
    if (count * 5 > values.length * 2) return false;
    this.#usual(SPARSE, usual);
    for (const column of [work.slots.subarray(0, count), work.exceptions.subarray(0, count)])
      this.#dense(column, narrowestType(column));
    return true;
  }

  #usual(layout: number, value: number): void {
    const offset = this.#field(layout, 0, 8);
    this.#bytes.writeDoubleLE(value, offset);
  }

  #dense(values: Column, layout: number): void {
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
  write: (writer: Pick<BinaryWriter, 'bytes' | 'json' | 'floats' | 'column'>) => void,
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

  floats(): ArrayLike<number> {
    return this.#dense();
  }

  column<Target extends Column>(target: Target): Target {
    const layout = this.#bytes.readUInt32LE(this.#offset);
    if (layout < CONSTANT) {
      target.set(this.#dense());
      return target;
    }
    const usual = this.#bytes.readDoubleLE(this.#skip(8));
    if (layout === CONSTANT) {
      target.fill(usual);
      return target;
    }
    makeRoom(target.length);
    const slots = this.#dense();
    work.slots.set(slots);
    work.exceptions.set(this.#dense());
    work.ints.fill(usual, 0, target.length);
    placeExceptions(slots.length);
    target.set(work.ints.subarray(0, target.length));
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
