import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf, RepriceError } from '../errors.js';
import { shown } from '../rulebook/fields.js';

/** Small enough that a piece's rows are collected young, and large enough to hold a file's header. */
export const PIECE_BYTES: number = 128 * 1024;

export interface Peeked<Item> {
  /** Undefined if there are no items. */
  first: Item | undefined;
  /** All the items, the first included. */
  all: AsyncIterable<Item>;
}

export async function peek<Item>(source: AsyncIterable<Item>): Promise<Peeked<Item>> {
  const items = source[Symbol.asyncIterator]();
  const first = await items.next();
  async function* all(): AsyncGenerator<Item> {
    try {
      if (!first.done) yield first.value;
      yield* { [Symbol.asyncIterator]: () => items };
    } finally {
      await items.return?.();
    }
  }
  return { first: first.done ? undefined : first.value, all: all() };
}

/** The same bytes in pieces of one size, however the network cut them. */
async function* evenPieces(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let size = 0;
  for await (const buffer of body) {
    let at = 0;
    while (size + buffer.length - at >= PIECE_BYTES) {
      const end = at + PIECE_BYTES - size;
      yield Buffer.concat([...held, buffer.subarray(at, end)]);
      [held, size, at] = [[], 0, end];
    }
    held.push(buffer.subarray(at));
    size += buffer.length - at;
  }
  if (size > 0) yield Buffer.concat(held);
}

async function* gunzip(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const source = Readable.from(pieces, { objectMode: false });
  try {
    // A failure at either end comes out of the iteration, so the callback has nothing to do.
    yield* pipeline(source, createGunzip({ chunkSize: PIECE_BYTES }), () => {});
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new RepriceError('invalid_file', `The gzip file is damaged or cut short: ${messageOf(error)}.`, {
      cause: error,
    });
  }
}

export function startsWith(bytes: Buffer | undefined, hex: string): boolean {
  return bytes?.toString('hex', 0, hex.length / 2) === hex;
}

/** A file's bytes, unpacked if they are gzipped. */
export async function openBytes(body: AsyncIterable<Buffer>): Promise<Peeked<Buffer>> {
  const pieces = await peek(evenPieces(body));
  return startsWith(pieces.first, '1f8b') ? peek(evenPieces(gunzip(pieces.all))) : pieces;
}

export async function* decodeText(pieces: AsyncIterable<Buffer>, encoding = 'utf-8'): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder>;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    const message = `The option encoding, ${shown(encoding)}, is not a known one, such as windows-1252.`;
    throw new RepriceError('invalid_request', message, { cause });
  }
  const decode = (piece?: Buffer): string => {
    try {
      return decoder.decode(piece, { stream: piece !== undefined });
    } catch (cause) {
      const advice = 'Set the option encoding, such as windows-1252 or utf-16le, or save the file as UTF-8.';
      throw new RepriceError('invalid_file', `The file is not ${decoder.encoding} text. ${advice}`, {
        cause,
      });
    }
  };
  for await (const piece of pieces) yield decode(piece);
  yield decode();
}

export async function* limited<Piece extends Buffer | string>(
  pieces: AsyncIterable<Piece>,
  limit: number,
  what: string,
): AsyncGenerator<Piece> {
  let size = 0;
  for await (const piece of pieces) {
    size += Buffer.byteLength(piece);
    if (size > limit) throw tooLarge(what, limit);
    yield piece;
  }
}

export function tooLarge(what: string, limit: number): RepriceError {
  const advice = 'Prices in CSV or NDJSON have no such limit.';
  return new RepriceError('limit_exceeded', `${what} is larger than ${limit / 2 ** 20} MB. ${advice}`);
}
