import { createHash } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Value } from '@sinclair/typebox/value';
import { ReplayCheckpoint } from '../../schemas/replay-checkpoint.js';
import { messageOf, RepriceError } from '../../src/errors.js';
import type { GlobalOptions } from '../options.js';

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** One for each log and installation. In a data directory it goes when the prices go. */
export function defaultCheckpointFile(log: string, { url, data }: GlobalOptions): string {
  if (url) return `${log}.${sha256(url.replace(/\/$/, '')).slice(0, 8)}.checkpoint`;
  return join(data, 'replays', `${sha256(resolve(log)).slice(0, 16)}.checkpoint`);
}

export function firstCheckpoint(attempt: string): ReplayCheckpoint {
  return {
    format: 1,
    attempt,
    applied: 0,
    digest: '',
    rows: 0,
    sent: 0,
    accepted: 0,
    rejected: 0,
    errors: [],
  };
}

export async function loadCheckpoint(file: string): Promise<ReplayCheckpoint> {
  try {
    const checkpoint: unknown = JSON.parse(await readFile(file, 'utf8'));
    if (Value.Check(ReplayCheckpoint, checkpoint)) return checkpoint;
    throw new Error('it is not a checkpoint of this version');
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return firstCheckpoint('');
    const message = `Cannot read the checkpoint ${file}: ${messageOf(cause)}. Add --restart to start over.`;
    throw new RepriceError('invalid_file', message, { cause });
  }
}

export async function saveCheckpoint(file: string, checkpoint: ReplayCheckpoint): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(`${file}.next`, JSON.stringify(checkpoint), { flush: true });
    await rename(`${file}.next`, file);
  } catch (cause) {
    const message = `Cannot write the checkpoint: ${messageOf(cause)}. Name another file with --checkpoint.`;
    throw new RepriceError('invalid_file', message, { cause });
  }
}
