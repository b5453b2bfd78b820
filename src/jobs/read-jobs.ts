import type { Job, JobProgress, SweepState } from '../../schemas/job.js';
import type { Revision } from '../../schemas/revision.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { revisionOfJobId } from '../ids.js';
import { readDocument, readDocuments, waitFor } from '../storage/documents.js';
import { jobKeys, SWEEP_KEY } from './keys.js';
import { newProgress } from './progress.js';
import { type JobDetails, type JobRevision, jobView } from './view.js';

export type RevisionWithJob = Revision & JobRevision;

export function hasJob(revision: Revision | undefined): revision is RevisionWithJob {
  return Boolean(revision?.job);
}

export async function findJobRevision(engine: Engine, jobId: string): Promise<RevisionWithJob | undefined> {
  const number = revisionOfJobId(jobId);
  const [revision] = number === undefined ? [] : await engine.rulebooks.revisions([number]);
  return hasJob(revision) && revision.job.id === jobId ? revision : undefined;
}

export async function jobRevision(engine: Engine, jobId: string): Promise<RevisionWithJob> {
  const revision = await findJobRevision(engine, jobId);
  if (!revision) throw new RepriceError('not_found', `There is no job ${jobId}`);
  return revision;
}

/** True once the sweeper has seen the revision's job completed. Its documents may be cleaned up from then on. */
export async function isSettled(engine: Engine, revision: number): Promise<boolean> {
  const state = await readDocument<SweepState>(engine.store, SWEEP_KEY);
  return state !== undefined && revision <= state.through && !state.unsettled.includes(revision);
}

/** Undefined for a job that was cleaned up. */
export async function findProgress(engine: Engine, revision: JobRevision): Promise<JobProgress | undefined> {
  const read = (): Promise<JobProgress | undefined> =>
    readDocument(engine.store, jobKeys(revision.job.id).progress);
  // The job may have run and settled between the first two reads.
  return (await read()) ?? ((await isSettled(engine, revision.number)) ? read() : newProgress(revision.at));
}

export async function readProgress(engine: Engine, revision: JobRevision): Promise<JobProgress> {
  const progress = await findProgress(engine, revision);
  if (!progress)
    throw new RepriceError('not_found', `Job ${revision.job.id} completed, and has been cleaned up`);
  return progress;
}

export async function readJob(
  engine: Engine,
  revision: JobRevision,
  details: Omit<JobDetails, 'plan'> = {},
): Promise<Job> {
  const progress = await readProgress(engine, revision);
  const plan = details.taskStatuses || details.vBuckets ? await engine.plans.of(revision.job.id) : undefined;
  return jobView(revision, progress, engine.clock.now(), { ...details, plan });
}

/** Resolves when the job has ended, or `givenUp` says so. */
export async function waitForJob(
  engine: Engine,
  revision: JobRevision,
  givenUp?: () => boolean,
): Promise<void> {
  await waitFor(
    engine.store,
    async () => (await readProgress(engine, revision)).endedAt ?? undefined,
    givenUp,
  );
}

/** Jobs from the revision `from` down, until the cleaned-up ones begin. Unsettled jobs are never cleaned up. */
export async function* jobsNewestFirst(engine: Engine, from: number): AsyncGenerator<Job> {
  const state = await readDocument<SweepState>(engine.store, SWEEP_KEY);
  let cleanedUp = false;
  for (let number = Math.min(from, (await engine.rulebooks.current()).revision); number > 0; number--) {
    if (cleanedUp && !state?.unsettled.includes(number)) continue;
    const [revision] = await engine.rulebooks.revisions([number]);
    if (!hasJob(revision)) continue;
    const progress = await findProgress(engine, revision);
    if (progress) yield jobView(revision, progress, engine.clock.now());
    else cleanedUp = true;
  }
}

export async function readAllProgress(
  engine: Engine,
  jobIds: readonly string[],
): Promise<(JobProgress | undefined)[]> {
  const found = await readDocuments<JobProgress>(
    engine.store,
    jobIds.map((id) => jobKeys(id).progress),
  );
  return found.map((document) => document?.content);
}
