import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import type { ImportResult } from '../../schemas/changes.js';
import type { ImportQuery } from '../../schemas/price.js';
import type { ReplayCheckpoint } from '../../schemas/replay-checkpoint.js';
import type { StageTimes } from '../../schemas/stages.js';
import { openBytes } from '../../src/files/bytes.js';
import { LIMITS } from '../../src/limits.js';
import { addTimes } from '../../src/stopwatch.js';
import { ApiError, type Client } from '../client.js';
import { formatCount } from '../output.js';
import { firstCheckpoint, loadCheckpoint, saveCheckpoint, sha256 } from './checkpoint.js';
import { type LogFormat, logFormatOf } from './log-format.js';
import { type Run, runsOf } from './runs.js';

export interface ReplayPlan {
  checkpointFile: string;
  restart: boolean;
  runRows: number;
  query: ImportQuery;
}

/** The counts and errors are the whole log's. The rest is of this call alone. */
export interface ReplayResult extends Pick<ReplayCheckpoint, 'accepted' | 'rejected' | 'errors'> {
  ignoredColumns: string[];
  /** The rows that the checkpoint had covered already. */
  resumedAfter: number;
  replayed: number;
  runs: number;
  milliseconds: number;
  /** Milliseconds in each stage: the server's own, and reading the log. */
  stages: Record<string, number>;
}

async function sendRun(
  client: Client,
  run: Run,
  format: LogFormat,
  before: ReplayCheckpoint,
  query: ImportQuery,
): Promise<ImportResult> {
  const isFirst = before.applied === 0;
  const stream = Readable.from(isFirst ? run.pieces : [format.header, ...run.pieces], { objectMode: false });
  const key = sha256(
    JSON.stringify([before.attempt, before.applied, run.digest, Object.entries(query).sort()]),
  );
  const rowsBefore = isFirst ? 0 : before.rows - format.headerRows;
  try {
    const reply = await client.call<ImportResult>('POST', '/v1/prices', {
      query,
      headers: { 'idempotency-key': `replay-${key}` },
      upload: { stream, contentType: format.contentType },
    });
    return { ...reply, errors: reply.errors.map(({ row, reason }) => ({ row: row + rowsBefore, reason })) };
  } catch (error) {
    if (error instanceof ApiError && error.problem.code === 'invalid_file' && rowsBefore > 0) {
      error.message += ` Add ${formatCount(rowsBefore)} to these row numbers: the rows before are applied.`;
    }
    throw error;
  }
}

/** Sends a log in runs, one after the other, so that no change overtakes an earlier one. */
export async function replayLog(
  client: Client,
  log: AsyncIterable<Buffer>,
  { checkpointFile, restart, runRows, query }: ReplayPlan,
): Promise<ReplayResult> {
  const startedAt = performance.now();
  let checkpoint = restart ? firstCheckpoint(randomUUID()) : await loadCheckpoint(checkpointFile);
  const { first = Buffer.alloc(0), all } = await openBytes(log);
  const format = logFormatOf(first, query);
  const resumedAfter = checkpoint.rows;
  let stages: StageTimes = {};
  let reading = 0;
  let ignoredColumns: string[] = [];
  let replayed = 0;
  let runs = 0;
  let readingSince = startedAt;
  for await (const run of runsOf(all, format, checkpoint, runRows)) {
    reading += performance.now() - readingSince;
    await saveCheckpoint(checkpointFile, { ...checkpoint, sent: run.end });
    const reply = await sendRun(client, run, format, checkpoint, query).catch(async (error) => {
      // A refused run was not applied, and may be cut differently once the log is corrected.
      if (error instanceof ApiError && error.problem.code === 'invalid_file') {
        await saveCheckpoint(checkpointFile, { ...checkpoint, sent: checkpoint.applied });
      }
      throw error;
    });
    checkpoint = {
      ...checkpoint,
      applied: run.end,
      sent: run.end,
      digest: run.digest,
      rows: checkpoint.rows + run.rows,
      accepted: checkpoint.accepted + reply.accepted,
      rejected: checkpoint.rejected + reply.rejected,
      errors: [...checkpoint.errors, ...reply.errors].slice(0, LIMITS.listedErrors),
    };
    await saveCheckpoint(checkpointFile, checkpoint);
    stages = addTimes(stages, reply.stages);
    ignoredColumns = reply.ignoredColumns;
    replayed += reply.accepted + reply.rejected;
    runs++;
    run.pieces.length = 0;
    readingSince = performance.now();
  }
  const { accepted, rejected, errors } = checkpoint;
  const milliseconds = performance.now() - startedAt;
  return {
    accepted,
    rejected,
    errors,
    ignoredColumns,
    resumedAfter,
    replayed,
    runs,
    milliseconds,
    stages: { 'read log': reading, ...stages },
  };
}
