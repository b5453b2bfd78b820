import { LRUCache } from 'lru-cache';
import { TaskEvent } from '../../schemas/events.js';
import type { StageTimes } from '../../schemas/stages.js';
import { groupBy, slices } from '../../src/collections.js';
import type { Engine } from '../../src/engine.js';
import { isOutage } from '../../src/errors.js';
import { consumeEvents } from '../../src/events.js';
import { advance } from '../../src/jobs/advance.js';
import { type PlannedTask, taskId } from '../../src/jobs/plan.js';
import { mark } from '../../src/jobs/progress.js';
import { findJobRevision, findProgress } from '../../src/jobs/read-jobs.js';
import { type RunningJob, runTasks } from '../../src/jobs/run-tasks.js';
import type { Subscription } from '../../src/ports.js';
import { selectorsOf } from '../../src/rulebook/revision-selectors.js';
import { addTimes, Stopwatch } from '../../src/stopwatch.js';

/** Tasks are marked together, about this many prices at a time. */
const PRICES_PER_MARK = 500_000;

interface KnownJob extends RunningJob {
  /** A mark cannot hold its own duration, so the next one brings it. */
  unreported: StageTimes;
}

/** Recalculates tasks and marks them. */
export function start(engine: Engine): Promise<Subscription> {
  const jobs = new LRUCache<string, KnownJob>({ max: 128 });

  async function knownJob(jobId: string): Promise<KnownJob | undefined> {
    if (!jobs.has(jobId)) {
      const revision = await findJobRevision(engine, jobId);
      const plan = revision && (await engine.plans.of(jobId));
      if (!plan) return undefined;
      const { number, at, summary, job } = revision;
      jobs.set(jobId, {
        revision: { number, at, summary, job },
        plan,
        selectors: selectorsOf(revision),
        unreported: {},
      });
    }
    return jobs.get(jobId);
  }

  async function work(jobId: string, events: readonly TaskEvent[]): Promise<void> {
    const job = await knownJob(jobId);
    if (!job) return;
    const open = new Set((await findProgress(engine, job.revision))?.open);
    const tasks = events
      .flatMap(({ vBucket, page }) => job.plan.find(vBucket, page) ?? [])
      .filter((task) => open.delete(task.number));
    for (const slice of slices(tasks, Math.ceil(PRICES_PER_MARK / job.plan.taskCost))) {
      await runAndMark(engine, job, slice);
    }
  }

  return consumeEvents(engine, {
    topic: 'tasks',
    group: 'task-worker',
    schema: TaskEvent,
    maxBatch: 1024,
    async handle(batch) {
      const byJob = groupBy(
        batch.map(({ event }) => event),
        (event) => event.jobId,
      );
      for (const [jobId, events] of [...byJob].sort(([, a], [, b]) => a.length - b.length)) {
        await work(jobId, events).catch((error: unknown) => {
          if (isOutage(error)) throw error;
          // Other jobs must not wait behind it. The sweeper emits these tasks again.
          engine.log.error({ err: error, jobId }, 'Could not work on a job');
        });
      }
    },
  });
}

async function runAndMark(engine: Engine, job: KnownJob, tasks: readonly PlannedTask[]): Promise<void> {
  const { id: jobId } = job.revision.job;
  const stopwatch = new Stopwatch();
  const outcomes = await runTasks(engine, job, tasks, stopwatch);
  for (const [i, outcome] of outcomes.entries()) {
    if ('error' in outcome)
      engine.log.warn({ jobId, taskId: taskId(jobId, tasks[i]), error: outcome.error }, 'Task failed');
  }
  const times = addTimes(job.unreported, stopwatch.times);
  await advance(engine, job.revision, (progress, now) => {
    if (progress.endedAt !== null) return;
    mark(progress, outcomes, now, engine.options);
    progress.stages = addTimes(progress.stages, times);
  });
  stopwatch.lap('mark');
  job.unreported = { mark: stopwatch.times.mark };
}
