import type { JobPlan } from '../../schemas/job.js';
import type { Engine } from '../engine.js';
import { selectorsOf } from '../rulebook/revision-selectors.js';
import { addTimes, Stopwatch } from '../stopwatch.js';
import { insertDocument } from '../storage/documents.js';
import { advance, writeJobDocument } from './advance.js';
import { jobKeys } from './keys.js';
import { newProgress } from './progress.js';
import { hasJob, isSettled } from './read-jobs.js';

/** Counts a revision's prices, stores its job and emits the first tasks. Safe to repeat, and to race. */
export async function planJob(engine: Engine, number: number): Promise<void> {
  const [revision] = await engine.rulebooks.revisions([number]);
  if (!hasJob(revision) || (await isSettled(engine, number))) return;
  const { id } = revision.job;
  const stopwatch = new Stopwatch();
  let plan = await engine.plans.of(id);
  while (!plan) {
    // A change that was indexed before this revision committed did not see it, so the counts must see that change.
    await engine.index.refresh();
    const { byVBucket, byChannel } = await engine.index.count(selectorsOf(revision));
    stopwatch.lap('count');
    const stored: JobPlan = {
      pageSize: engine.options.pageSize,
      byVBucket,
      byChannel: [...byChannel].sort(([a], [b]) => (a < b ? -1 : 1)),
    };
    await insertDocument(engine.store, jobKeys(id).plan, stored);
    plan = await engine.plans.of(id);
  }
  const now = engine.clock.now();
  const planned = { at: now, tasks: plan.tasks, prices: plan.prices };
  await writeJobDocument(engine, revision, plan, { ...newProgress(now), planned });
  await advance(engine, revision, (progress) => {
    if (progress.planned) return;
    progress.planned = planned;
    progress.stages = addTimes(progress.stages, stopwatch.times);
  });
  engine.log.info({ jobId: id, revision: number, tasks: plan.tasks, prices: plan.prices }, 'Job planned');
}
