import type { JobCleaning } from '../../schemas/history.js';
import type { SweepState } from '../../schemas/job.js';
import type { Revision } from '../../schemas/revision.js';
import { DAY } from '../clock.js';
import type { Engine } from '../engine.js';
import { jobKeys, SWEEP_KEY } from '../jobs/keys.js';
import { readAllProgress } from '../jobs/read-jobs.js';
import { readRevisions } from '../rulebook/audit.js';
import { readDocument, updateDocument } from '../storage/documents.js';

/** How long a job can be read after it has completed. */
export const JOB_DAYS: number = 7;

const KEY = 'cleaning/jobs';
const NOTHING_CLEANED: JobCleaning = { through: 0, held: [] };
const REVISIONS_PER_STEP = 500;

/**
 * Removes the documents of settled jobs, oldest first, because a list of jobs stops at the first that is
 * gone. Its place is saved after the removals, so a crash or a second cleaner only repeats them.
 */
export async function cleanJobs(engine: Engine, stopping?: AbortSignal): Promise<void> {
  while (!stopping?.aborted && (await cleanSomeJobs(engine))) {
    engine.log.debug('More jobs are left to clean up');
  }
}

/** True if there may be more to do now. */
async function cleanSomeJobs(engine: Engine): Promise<boolean> {
  const sweep = await readDocument<SweepState>(engine.store, SWEEP_KEY);
  if (!sweep) return false;
  const place = (await readDocument<JobCleaning>(engine.store, KEY)) ?? NOTHING_CLEANED;
  const unsettled = new Set(sweep.unsettled);
  const cutoff = engine.clock.now() - JOB_DAYS * DAY;

  const held: number[] = [];
  for (const number of place.held) {
    const [revision] = unsettled.has(number) ? [] : await engine.rulebooks.revisions([number]);
    if (!revision || !(await removeJob(engine, revision, cutoff))) held.push(number);
  }
  let { through } = place;
  const last = Math.min(sweep.through, through + REVISIONS_PER_STEP);
  for await (const revision of readRevisions(engine, through + 1, last, 1)) {
    if (revision.at > cutoff) break;
    if (unsettled.has(revision.number)) held.push(revision.number);
    else if (!(await removeJob(engine, revision, cutoff))) break;
    through = revision.number;
  }

  if (through === place.through && held.length === place.held.length) return false;
  await updateDocument<JobCleaning>(engine.store, KEY, (stored = NOTHING_CLEANED) =>
    stored.through === place.through ? { through, held } : undefined,
  );
  return through === place.through + REVISIONS_PER_STEP;
}

/** False if the job ended too recently. */
async function removeJob(engine: Engine, { job }: Revision, cutoff: number): Promise<boolean> {
  if (!job) return true;
  const [progress] = await readAllProgress(engine, [job.id]);
  if ((progress?.endedAt ?? cutoff) > cutoff) return false;
  await engine.store.remove(Object.values(jobKeys(job.id)));
  return true;
}
