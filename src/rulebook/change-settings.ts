import type { Job } from '../../schemas/job.js';
import type { Revision } from '../../schemas/revision.js';
import type { Engine } from '../engine.js';
import { hasJob, readJob } from '../jobs/read-jobs.js';
import { guardChange } from '../preview/guard.js';
import { type Caller, type Change, commit } from './commit.js';
import type { Rulebook } from './rulebook.js';

/**
 * The guard runs again when another revision takes the number first. It does so only this often, or a
 * change with a slow check could lose to quicker ones for ever.
 */
export const MOST_CHECKS: number = 3;

/** Commits a user's change that has a job, if it is confirmed or passes the guard. */
export async function changeSettings(
  engine: Engine,
  caller: Caller,
  decide: (rulebook: Rulebook) => Change,
): Promise<{ revision: Revision; job: Job }> {
  let checks = 0;
  const revision = await commit(engine, caller, async (rulebook) => {
    const change = decide(rulebook);
    if (!caller.confirm && checks++ < MOST_CHECKS) await guardChange(engine, rulebook, change);
    return change;
  });
  if (!hasJob(revision)) throw new Error(`Revision ${revision.number} has no job`);
  return { revision, job: await readJob(engine, revision) };
}
