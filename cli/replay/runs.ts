import { createHash } from 'node:crypto';
import type { ReplayCheckpoint } from '../../schemas/replay-checkpoint.js';
import { RepriceError } from '../../src/errors.js';
import { LIMITS } from '../../src/limits.js';
import type { LogFormat } from './log-format.js';

/** Whole rows of a log, for one request. */
export interface Run {
  pieces: Buffer[];
  rows: number;
  end: number;
  /** Of the log from its start to `end`. */
  digest: string;
}

/** A run is held in memory, because its idempotency key follows from its bytes. */
const MAX_RUN_BYTES = 128 * 1024 * 1024;

async function* cutAt(pieces: AsyncIterable<Buffer>, positions: number[]): AsyncGenerator<Buffer> {
  let start = 0;
  for await (const piece of pieces) {
    let from = 0;
    for (const to of [...positions.map((position) => position - start), piece.length]) {
      if (to <= from || to > piece.length) continue;
      yield piece.subarray(from, to);
      from = to;
    }
    start += piece.length;
  }
}

function changedLog(): RepriceError {
  const advice = 'Add --restart to apply it from its first row.';
  return new RepriceError('conflict', `The log no longer starts with what its checkpoint covers. ${advice}`);
}

/**
 * The runs after the checkpoint. One that may have been sent already is cut just as it was then, even
 * if the log has grown or the size of a run has changed, so that the server knows it again.
 */
export async function* runsOf(
  log: AsyncIterable<Buffer>,
  format: LogFormat,
  { applied, sent, digest, rows: rowsApplied }: ReplayCheckpoint,
  runRows: number,
): AsyncGenerator<Run> {
  const hash = createHash('sha256');
  let read = 0;
  let start = applied;
  let pieces: Buffer[] = [];
  let rows = 0;
  let row = rowsApplied + 1;
  let rest: Buffer = Buffer.alloc(0);

  function add(bytes: Buffer): void {
    hash.update(bytes);
    pieces.push(bytes);
  }

  function finish(end: number): Run {
    const run = { pieces, rows, end, digest: hash.copy().digest('hex') };
    [pieces, rows, start] = [[], 0, end];
    return run;
  }

  for await (const piece of cutAt(log, [applied, sent])) {
    read += piece.length;
    if (read <= applied) {
      hash.update(piece);
      if (read === applied && hash.copy().digest('hex') !== digest) throw changedLog();
      continue;
    }
    const bytes = Buffer.concat([rest, piece]);
    const whole = format.wholeRows(bytes);
    const end = read === sent ? bytes.length : whole.end;
    add(bytes.subarray(0, end));
    rest = bytes.subarray(end);
    rows += whole.rows;
    row += whole.rows;
    if (rest.length > LIMITS.rowBytes) {
      const cause = `is longer than ${LIMITS.rowBytes} bytes, or has a quote that is never closed`;
      throw new RepriceError('invalid_file', `Row ${row} ${cause}.`);
    }
    const isFull = rows >= runRows || read - start >= MAX_RUN_BYTES;
    if (read === sent || (read > sent && isFull)) yield finish(read - rest.length);
  }
  if (read < applied) throw changedLog();
  add(rest);
  if (read > start) yield finish(read);
}
