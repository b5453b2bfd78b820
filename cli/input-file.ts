import { open } from 'node:fs/promises';
import { extname } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf, RepriceError } from '../src/errors.js';
import { formatBytes } from './output.js';
import type { ProgressBar } from './progress.js';

export const CONTENT_TYPES = {
  csv: 'text/csv',
  ndjson: 'application/x-ndjson',
  json: 'application/json',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
} as const;
export type Format = keyof typeof CONTENT_TYPES;

const FORMAT_BY_EXTENSION: Record<string, Format> = {
  '.ndjson': 'ndjson',
  '.jsonl': 'ndjson',
  '.json': 'json',
  '.xlsx': 'xlsx',
};

export function isGzip(file: string): boolean {
  return extname(file).toLowerCase() === '.gz';
}

/** The format that a file's name gives, under any `.gz`. Every other name is CSV. */
export function formatOf(file: string): Format {
  const name = isGzip(file) ? file.slice(0, -3) : file;
  return FORMAT_BY_EXTENSION[extname(name).toLowerCase()] ?? 'csv';
}

export interface InputFile {
  /** Unpacked, where the file is gzip. */
  stream: Readable;
  /** Reports to the bar how much of the file has been read. */
  showOn(progress: ProgressBar): void;
}

async function openBytes(file: string): Promise<{ bytes: Readable; size: number }> {
  if (file === '-') return { bytes: process.stdin, size: 0 };
  try {
    const handle = await open(file);
    const stats = await handle.stat();
    if (!stats.isDirectory())
      return { bytes: handle.createReadStream({ highWaterMark: 1 << 20 }), size: stats.size };
    await handle.close();
    throw new Error('it is a folder');
  } catch (cause) {
    throw unreadable(file, cause);
  }
}

function unreadable(file: string, cause: unknown): RepriceError {
  const isMissing = (cause as NodeJS.ErrnoException).code === 'ENOENT';
  const reason = isMissing ? 'there is no such file' : messageOf(cause);
  return new RepriceError('invalid_file', `Cannot read ${file}: ${reason}`, { cause });
}

/** Opens a file, or standard input for `-`. Call it before connecting, so that a wrong name starts nothing. */
export async function openInput(file: string): Promise<InputFile> {
  const { bytes, size } = await openBytes(file);
  let progress: ProgressBar | undefined;

  async function* counted(): AsyncGenerator<Buffer> {
    let read = 0;
    for await (const chunk of bytes) {
      read += chunk.length;
      progress?.update(size ? read / size : undefined, read === size ? 'applying' : formatBytes(read));
      yield chunk;
    }
  }

  async function* content(): AsyncGenerator<Buffer> {
    try {
      // A failure anywhere in the pipeline also fails its last stream, which is the one read here.
      yield* isGzip(file) ? pipeline(counted(), createGunzip({ chunkSize: 1 << 18 }), () => {}) : counted();
    } catch (cause) {
      throw unreadable(file, cause);
    }
  }

  return {
    stream: Readable.from(content(), { objectMode: false }),
    showOn: (bar) => {
      progress = bar;
    },
  };
}
