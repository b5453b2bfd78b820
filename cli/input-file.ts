import { open } from 'node:fs/promises';
import { extname } from 'node:path';
import { Readable } from 'node:stream';
import { type Command, Option } from 'commander';
import { messageOf, RepriceError } from '../src/errors.js';
import type { Upload } from './client.js';
import { formatBytes } from './output.js';
import type { ProgressBar } from './progress.js';

export const CONTENT_TYPES = {
  csv: 'text/csv',
  ndjson: 'application/x-ndjson',
  json: 'application/json',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
} as const;
export type Format = keyof typeof CONTENT_TYPES;

const FORMAT_BY_EXTENSION: Record<string, Format | undefined> = {
  '.csv': 'csv',
  '.tsv': 'csv',
  '.ndjson': 'ndjson',
  '.jsonl': 'ndjson',
  '.json': 'json',
  '.xlsx': 'xlsx',
};

export function isGzip(file: string): boolean {
  return extname(file).toLowerCase() === '.gz';
}

/** The format that a file's name gives, under any `.gz`. */
export function formatOf(file: string): Format | undefined {
  return FORMAT_BY_EXTENSION[extname(isGzip(file) ? file.slice(0, -3) : file).toLowerCase()];
}

export interface InputOptions {
  format?: Format;
  decimal?: string;
  encoding?: string;
}

export function withInputOptions(command: Command, formats: Format[]): Command {
  return command
    .addOption(
      new Option('--format <format>', "by default, as the file's name or content says").choices(formats),
    )
    .option('--decimal <mark>', 'the decimal mark: point or comma')
    .option('--encoding <name>', 'the text encoding, such as windows-1254');
}

/** The bytes as they are on disk: whoever reads them unpacks gzip. */
export interface InputFile extends Upload {
  /** Reports to the bar how much of the file has been read. */
  showOn(progress: ProgressBar): void;
}

function unreadable(file: string, cause: unknown): RepriceError {
  const isMissing = (cause as NodeJS.ErrnoException).code === 'ENOENT';
  const reason = isMissing ? 'there is no such file' : messageOf(cause);
  return new RepriceError('invalid_file', `Cannot read ${file}: ${reason}`, { cause });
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

/** Opens a file, or standard input for `-`. Call it before connecting, so that a wrong name starts nothing. */
export async function openInput(
  file: string,
  format: Format | undefined = formatOf(file),
): Promise<InputFile> {
  const { bytes, size } = await openBytes(file);
  let progress: ProgressBar | undefined;

  async function* counted(): AsyncGenerator<Buffer> {
    let read = 0;
    try {
      for await (const chunk of bytes) {
        read += chunk.length;
        progress?.update(size ? read / size : undefined, read === size ? 'applying' : formatBytes(read));
        yield chunk;
      }
    } catch (cause) {
      throw unreadable(file, cause);
    }
  }

  return {
    contentType: format ? CONTENT_TYPES[format] : 'application/octet-stream',
    stream: Readable.from(counted(), { objectMode: false }),
    showOn: (bar) => {
      progress = bar;
    },
  };
}
