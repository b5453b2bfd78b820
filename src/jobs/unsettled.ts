import type { Job, SweepState } from '../../schemas/job.js';
import type { Engine } from '../engine.js';
import { readDocument } from '../storage/documents.js';
import { SWEEP_KEY } from './keys.js';
import { findProgress, hasJob } from './read-jobs.js';
import { NOTHING_SWEPT, unsettledUpTo } from './sweep.js';
import { jobView } from './view.js';

/** The jobs of these revisions that have not been cleaned up. */
export async function jobsOfRevisions(engine: Engine, numbers: readonly number[]): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const number of numbers) {
    const [revision] = await engine.rulebooks.revisions([number]);
    const progress = hasJob(revision) && (await findProgress(engine, revision));
    if (progress) jobs.push(jobView(revision, progress, engine.clock.now()));
  }
  return jobs;
}

/** Every job that has not completed, oldest first. */
export async function unsettledJobs(engine: Engine): Promise<Job[]> {
  const state = (await readDocument<SweepState>(engine.store, SWEEP_KEY)) ?? NOTHING_SWEPT;
  const { revision } = await engine.rulebooks.current();
  return (await jobsOfRevisions(engine, unsettledUpTo(state, revision))).filter(
    ({ status }) => status !== 'completed',
  );
}
