import type { Job } from '../../schemas/job.js';
import type { Revision } from '../../schemas/revision.js';
import type { Engine } from '../engine.js';
import { hasJob, readJob } from '../jobs/read-jobs.js';
import { type Caller, type Change, commit } from './commit.js';
import type { Rulebook } from './rulebook.js';

/** Commits a user's change that has a job. */
export async function changeSettings(
  engine: Engine,
  caller: Caller,
  decide: (rulebook: Rulebook) => Change,
): Promise<{ revision: Revision; job: Job }> {
  const revision = await commit(engine, caller, decide);
  if (!hasJob(revision)) throw new Error(`Revision ${revision.number} has no job`);
  return { revision, job: await readJob(engine, revision) };
}
