import type { TaskEvent } from '../../schemas/events.js';
import type { Job, JobProgress } from '../../schemas/job.js';
import type { Engine } from '../engine.js';
import { updateDocument } from '../storage/documents.js';
import { jobKeys } from './keys.js';
import { type Plan, taskId } from './plan.js';
import { newProgress, release, settle } from './progress.js';
import { type JobRevision, jobView } from './view.js';

const SMALLEST_WINDOW = 16;
const LARGEST_WINDOW = 1024;

/**
 * The one way in which a job moves on: changes its marks, refills its window and emits the tasks that
 * entered it. If the process dies between the swap and the events, the sweeper emits them.
 */
export async function advance(
  engine: Engine,
  revision: JobRevision,
  change: (progress: JobProgress, now: number) => void = () => undefined,
): Promise<JobProgress> {
  const { id } = revision.job;
  let plan = await engine.plans.of(id);
  // The job may be planned between this read and the swap. Left with no open task, it would never move again.
  const window = plan ? windowOf(plan, engine.options.window) : SMALLEST_WINDOW;
  let progress = newProgress(engine.clock.now());
  let released: number[] = [];
  let wrote = false;
  await updateDocument<JobProgress>(engine.store, jobKeys(id).progress, (stored) => {
    const now = engine.clock.now();
    progress = stored ?? newProgress(now);
    const before = JSON.stringify(progress);
    change(progress, now);
    released = release(progress, window, now);
    settle(progress, now);
    wrote = JSON.stringify(progress) !== before;
    if (!wrote) return undefined;
    progress.touchedAt = now;
    return progress;
  });
  if (progress.planned) plan ??= await engine.plans.of(id);
  if (plan) await emitTasks(engine, id, plan, released);
  if (plan && wrote && progress.endedAt !== null) {
    await writeJobDocument(engine, revision, plan, progress);
    engine.log.info(
      { jobId: id, done: progress.done, tasks: plan.tasks, changed: progress.changed },
      'Job ended',
    );
  }
  return progress;
}

function windowOf(plan: Plan, prices: number): number {
  return Math.min(LARGEST_WINDOW, Math.max(SMALLEST_WINDOW, Math.floor(prices / plan.taskCost) || 0));
}

export async function emitTasks(
  engine: Engine,
  jobId: string,
  plan: Plan,
  numbers: readonly number[],
): Promise<void> {
  if (numbers.length === 0) return;
  const messages = numbers.map((number) => {
    const task = plan.task(number);
    const event: TaskEvent = {
      version: 1,
      taskId: taskId(jobId, task),
      jobId,
      vBucket: task.vBucket,
      page: task.page,
    };
    return { key: number, value: JSON.stringify(event) };
  });
  await engine.bus.publish('tasks', messages);
}

/** The job document lists every task, so it is written only when the job is planned and when it ends. */
export async function writeJobDocument(
  engine: Engine,
  revision: JobRevision,
  plan: Plan,
  progress: JobProgress,
): Promise<void> {
  await updateDocument<Job>(engine.store, jobKeys(revision.job.id).job, (stored) => {
    const isNewer =
      !stored || progress.done > stored.tasks.done || (!stored.endedAt && progress.endedAt !== null);
    return isNewer
      ? jobView(revision, progress, engine.clock.now(), { plan, taskStatuses: true })
      : undefined;
  });
}
