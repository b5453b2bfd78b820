import type { Job, JobProgress } from '../../schemas/job.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { advance } from './advance.js';
import { retry } from './progress.js';
import { findJobRevision, jobRevision, readProgress } from './read-jobs.js';
import { type JobRevision, jobView } from './view.js';

/** Pausing only withholds tasks: those already on the bus still run. */
export async function setPaused(engine: Engine, jobId: string, paused: boolean): Promise<Job> {
  return change(engine, await jobRevision(engine, jobId), (progress) => {
    if (progress.endedAt === null) progress.paused = paused;
  });
}

export async function retryJob(engine: Engine, jobId: string): Promise<Job> {
  return change(engine, await jobRevision(engine, jobId), (progress, now) => retry(progress, now));
}

/** Harmless for a task that has not failed. */
export async function retryTask(engine: Engine, taskId: string): Promise<Job> {
  const [, jobId = '', vBucket, page] = /^(.+)-(\d+)-(\d+)$/.exec(taskId) ?? [];
  const revision = await findJobRevision(engine, jobId);
  const task = revision && (await engine.plans.of(jobId))?.find(Number(vBucket), Number(page));
  if (!task) throw new RepriceError('not_found', `There is no task ${taskId}`);
  return change(engine, revision, (progress, now) => retry(progress, now, task.number));
}

async function change(
  engine: Engine,
  revision: JobRevision,
  edit: (progress: JobProgress, now: number) => void,
): Promise<Job> {
  // Refuses a job that was cleaned up, which would otherwise come back as pending.
  await readProgress(engine, revision);
  return jobView(revision, await advance(engine, revision, edit), engine.clock.now());
}
