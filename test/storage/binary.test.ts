import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import t from 'tap';
import { BinaryReader, encodeBinary } from '../../src/storage/binary.js';

const edges = [-1, 0, 255, 256, 65_535, 65_536, 2 ** 31 - 1, 2 ** 31, -(2 ** 31) - 1, 10 ** 15 - 1];
const value = fc.oneof(fc.constantFrom(...edges), fc.nat(300), fc.maxSafeInteger());
const column = fc.oneof(
  fc.array(value, { maxLength: 60 }),
  fc.array(fc.nat(70_000), { maxLength: 60 }),
  fc
    .tuple(value, fc.nat(400), fc.array(fc.tuple(fc.nat(), value), { maxLength: 40 }))
    .map(([usual, length, exceptions]) => {
      const values = Array(length + 1).fill(usual);
      for (const [slot, other] of exceptions) values[slot % values.length] = other;
      return values;
    }),
);
const encode = (columns: number[][], bytes: Uint8Array) =>
  encodeBinary((writer) => {
    writer.bytes(bytes);
    for (const values of columns) writer.column(Float64Array.from(values));
  });

t.test('any columns read back as they were written, at any alignment', async (t) => {
  const property = fc.property(
    fc.array(column, { maxLength: 4 }),
    fc.uint8Array(),
    fc.nat(7),
    (columns, bytes, shift) => {
      const stored = Buffer.concat([Buffer.alloc(shift), encode(columns, bytes)]).subarray(shift);
      const reader = BinaryReader.open('It', stored);
      return (
        reader.bytes().equals(bytes) &&
        columns.every((values) =>
          reader.column(new Float64Array(values.length).fill(7)).every((read, i) => read === values[i]),
        ) &&
        reader.ended
      );
    },
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 500 }));
});

t.test('any flipped bit and any cut is noticed', async (t) => {
  const stored = encode(
    [
      [1, 2, 3, 70_000],
      [5, 5, 5, 5, 5, 6],
    ],
    Buffer.from('sku'),
  );
  const unnoticed: string[] = [];
  const tryReading = (what: string, bytes: Buffer) => {
    try {
      BinaryReader.open('It', bytes);
      unnoticed.push(what);
    } catch (error: any) {
      if (error.code !== 'damaged') unnoticed.push(what);
    }
  };
  for (let bit = 0; bit < stored.length * 8; bit++) {
    const flipped = Buffer.from(stored);
    flipped[bit >> 3] ^= 1 << (bit & 7);
    tryReading(`bit ${bit}`, flipped);
  }
  for (let length = 0; length < stored.length; length++)
    tryReading(`cut at ${length}`, stored.subarray(0, length));
  t.same(unnoticed, []);
});

t.test('a newer format is refused, and says to upgrade', async (t) => {
  const stored = encode([[1]], Buffer.alloc(0));
  stored.writeUInt16LE(2, 2);
  stored.writeUInt32LE(crc32(stored.subarray(8), stored.readUInt32LE(0)), 4);
  t.throws(() => BinaryReader.open('It', stored), { code: 'newer_format', message: /format 2.*Upgrade/ });
});
