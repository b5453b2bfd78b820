import type { JobProgress, JobStatus, TaskStatus } from '../../schemas/job.js';
import type { EngineOptions } from '../engine.js';

/* The rules by which a job's marks change. Nothing here reads or writes. */

export type TaskOutcome = { number: number } & ({ changed: number } | { error: string });

const ERROR_LENGTH = 400;

export function newProgress(now: number): JobProgress {
  return {
    planned: null,
    paused: false,
    released: 0,
    open: [],
    failures: {},
    done: 0,
    changed: 0,
    stages: {},
    touchedAt: now,
    endedAt: null,
  };
}

export function failedCount({ failures }: JobProgress): number {
  return Object.values(failures).filter(({ retryAt }) => retryAt === null).length;
}

export function statusOf(progress: JobProgress): JobStatus {
  if (progress.endedAt !== null) return progress.done === progress.planned?.tasks ? 'completed' : 'failed';
  if (progress.paused) return 'paused';
  return progress.planned ? 'running' : 'pending';
}

export function taskStatusReader(progress: JobProgress): (number: number) => TaskStatus {
  const open = new Set(progress.open);
  return (number) => {
    if (number >= progress.released) return 'waiting';
    if (open.has(number)) return 'running';
    const failure = progress.failures[number];
    if (!failure) return 'done';
    return failure.retryAt === null ? 'failed' : 'retrying';
  };
}

/** Only an open task takes an outcome, so each is counted once however often its event comes. */
export function mark(
  progress: JobProgress,
  outcomes: readonly TaskOutcome[],
  now: number,
  options: EngineOptions,
): void {
  const open = new Set(progress.open);
  for (const outcome of outcomes) {
    if (!open.delete(outcome.number)) continue;
    if ('changed' in outcome) {
      progress.done++;
      progress.changed += outcome.changed;
      delete progress.failures[outcome.number];
      continue;
    }
    const attempts = (progress.failures[outcome.number]?.attempts ?? 0) + 1;
    // A retry on request starts another round of tries.
    const inRound = attempts % options.attempts;
    progress.failures[outcome.number] = {
      attempts,
      error: outcome.error.slice(0, ERROR_LENGTH),
      retryAt: inRound === 0 ? null : now + options.retryDelay * 2 ** (inRound - 1),
    };
  }
  progress.open = [...open];
}

/** Gives failed tasks, or just one, another round of tries. */
export function retry(progress: JobProgress, now: number, only?: number): void {
  for (const [number, failure] of Object.entries(progress.failures)) {
    if (only === undefined || Number(number) === only) failure.retryAt = now;
  }
}

/** Fills the window with tasks whose retry is due, then with new ones, and returns them. */
export function release(progress: JobProgress, window: number, now: number): number[] {
  if (progress.paused || !progress.planned) return [];
  const open = new Set(progress.open);
  for (const [number, { retryAt }] of Object.entries(progress.failures)) {
    if (open.size < window && retryAt !== null && retryAt <= now) open.add(Number(number));
  }
  while (open.size < window && progress.released < progress.planned.tasks) open.add(progress.released++);
  const released = [...open].slice(progress.open.length);
  progress.open = [...open];
  return released;
}

export function settle(progress: JobProgress, now: number): void {
  const ended = progress.done + failedCount(progress) === progress.planned?.tasks;
  progress.endedAt = ended ? (progress.endedAt ?? now) : null;
}
