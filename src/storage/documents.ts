import { crc32, gunzipSync, gzipSync } from 'node:zlib';
import type { Cas, Store } from '../ports.js';
import { checkFormat, damaged, FORMAT } from './format.js';

/*
 * A JSON document starts `{"checksum":"1a2b3c4d","format":1,` so that it stays plain JSON for whoever
 * reads the store, and the checksum covers all that follows it.
 */
const CHECKED_FROM = '{"checksum":"00000000",'.length;
/** Couchbase refuses documents over 20 MB. */
const COMPRESS_FROM = 8 * 1024 * 1024;
const GZIP_MAGIC = 0x1f;

export interface Versioned<Content> {
  content: Content;
  cas: Cas;
}

function prefixFor(checked: Buffer): string {
  return `{"checksum":"${crc32(checked).toString(16).padStart(8, '0')}",`;
}

export function encodeDocument(content: object): Buffer {
  const json = JSON.stringify({ format: FORMAT, ...content });
  const bytes = Buffer.from(' '.repeat(CHECKED_FROM - 1) + json);
  bytes.write(prefixFor(bytes.subarray(CHECKED_FROM)));
  return bytes.length < COMPRESS_FROM ? bytes : gzipSync(bytes, { level: 1 });
}

export function decodeDocument<Content>(key: string, stored: Buffer): Content {
  const name = `Document ${key}`;
  const bytes = stored[0] === GZIP_MAGIC ? inflate(name, stored) : stored;
  if (bytes.toString('latin1', 0, CHECKED_FROM) !== prefixFor(bytes.subarray(CHECKED_FROM))) {
    throw damaged(name, 'its checksum does not match');
  }
  const { checksum: _checksum, format, ...content } = JSON.parse(bytes.toString());
  checkFormat(name, format);
  return content as Content;
}

function inflate(name: string, stored: Buffer): Buffer {
  try {
    return gunzipSync(stored);
  } catch {
    throw damaged(name, 'it does not decompress');
  }
}

export async function readDocuments<Content>(
  store: Store,
  keys: readonly string[],
): Promise<(Versioned<Content> | undefined)[]> {
  const found = await store.get(keys);
  return found.map(
    (stored, i) => stored && { content: decodeDocument(keys[i], stored.value), cas: stored.cas },
  );
}

export async function readDocument<Content>(store: Store, key: string): Promise<Content | undefined> {
  const [found] = await readDocuments<Content>(store, [key]);
  return found?.content;
}

/** False if the document exists already. */
export async function insertDocument(store: Store, key: string, content: object): Promise<boolean> {
  const [cas] = await store.write([{ key, value: encodeDocument(content), cas: null }]);
  return cas !== undefined;
}

/**
 * Reads, changes and swaps a document until the swap wins, so `change` may run more than once. It returns
 * undefined to write nothing. Resolves to the document as it then stands.
 */
export async function updateDocument<Content extends object>(
  store: Store,
  key: string,
  change: (content: Content | undefined) => Content | undefined,
): Promise<Content | undefined> {
  for (;;) {
    const [found] = await readDocuments<Content>(store, [key]);
    const changed = change(found?.content);
    if (changed === undefined) return found?.content;
    const [cas] = await store.write([{ key, value: encodeDocument(changed), cas: found?.cas ?? null }]);
    if (cas !== undefined) return changed;
  }
}

/** Polls until `read` gives a value, or `givenUp` says so. */
export async function waitFor<Value>(
  store: Store,
  read: () => Promise<Value | undefined>,
  givenUp: () => boolean = () => false,
): Promise<Value | undefined> {
  for (;;) {
    const written = store.nextWrite();
    const value = await read();
    if (value !== undefined || givenUp()) return value;
    await written;
  }
}
