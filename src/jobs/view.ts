import type { Job, JobProgress, Task, TaskStatus } from '../../schemas/job.js';
import type { Revision } from '../../schemas/revision.js';
import { VBUCKETS } from '../catalog/vbucket.js';
import { SECOND } from '../clock.js';
import { type Plan, taskId } from './plan.js';
import { failedCount, statusOf, taskStatusReader } from './progress.js';

/** What a job needs to know of its revision. */
export interface JobRevision extends Pick<Revision, 'number' | 'at' | 'summary'> {
  job: NonNullable<Revision['job']>;
}

export interface JobDetails {
  plan?: Plan;
  taskStatuses?: boolean;
  vBuckets?: boolean;
}

/** A vBucket shows the last of these that one of its tasks has. */
const MAP_CHARACTERS = '-d.rf';
const MAP_CHARACTER: Record<TaskStatus, string> = {
  done: 'd',
  waiting: '.',
  running: 'r',
  retrying: 'r',
  failed: 'f',
};

export function jobView(
  revision: JobRevision,
  progress: JobProgress,
  now: number,
  details: JobDetails = {},
): Job {
  const { planned, done, endedAt } = progress;
  const status = statusOf(progress);
  const share = planned && planned.tasks > 0 ? done / planned.tasks : 0;
  const seconds = Math.max((endedAt ?? now) - (planned?.at ?? now), 1) / SECOND;
  const remaining =
    status === 'running' && share > 0 ? Math.round((10 * seconds * (1 - share)) / share) / 10 : null;
  const tasks = details.plan ?? [];
  return {
    id: revision.job.id,
    type: revision.job.type,
    externalId: revision.job.externalId,
    revision: revision.number,
    summary: revision.summary,
    status,
    message: messageFor(progress),
    createdAt: new Date(revision.at).toISOString(),
    endedAt: endedAt === null ? null : new Date(endedAt).toISOString(),
    tasks: { total: planned?.tasks ?? 0, done, failed: failedCount(progress) },
    prices: { total: planned?.prices ?? 0, changed: progress.changed },
    etaSeconds: endedAt === null ? remaining : 0,
    pricesPerSecond: planned && share > 0 ? Math.round((planned.prices * share) / seconds) : null,
    stages: progress.stages,
    vBuckets: details.vBuckets ? vBucketMap(taskViews(revision.job.id, tasks, progress)) : undefined,
    taskStatuses: details.taskStatuses
      ? Object.fromEntries(
          taskViews(revision.job.id, tasks, progress).map((task) => [task.id, task.status === 'done']),
        )
      : undefined,
  };
}

export function taskViews(jobId: string, plan: Plan | never[], progress: JobProgress): Task[] {
  const statusOfTask = taskStatusReader(progress);
  return Array.from(plan, (task) => ({
    id: taskId(jobId, task),
    vBucket: task.vBucket,
    page: task.page,
    status: statusOfTask(task.number),
    attempts: progress.failures[task.number]?.attempts ?? 0,
    error: progress.failures[task.number]?.error ?? null,
  }));
}

function messageFor(progress: JobProgress): string | undefined {
  if (progress.planned?.tasks === 0)
    return 'The scope matches no prices, so there was nothing to recalculate.';
  return Object.values(progress.failures).find(({ retryAt }) => retryAt === null)?.error;
}

function vBucketMap(tasks: readonly Task[]): string {
  const ranks = new Array<number>(VBUCKETS).fill(0);
  for (const { vBucket, status } of tasks) {
    ranks[vBucket] = Math.max(ranks[vBucket], MAP_CHARACTERS.indexOf(MAP_CHARACTER[status]));
  }
  return ranks.map((rank) => MAP_CHARACTERS[rank]).join('');
}
