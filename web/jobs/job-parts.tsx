import type { VNode } from 'preact';
import type { List } from '../../schemas/api.js';
import type { Job } from '../../schemas/job.js';
import { writeAndFollow } from '../api/write.js';
import { formatCount, formatDuration, formatInstant, NOTHING } from '../format.js';
import { ask } from '../ui/dialog.js';
import { Status } from '../ui/states.js';
import type { Column } from '../ui/table.js';
import { path } from '../url.js';

export function isMoving({ status }: Job): boolean {
  return status === 'pending' || status === 'running';
}

export function refreshJobs({ items }: List<Job>): number {
  return items.some(isMoving) ? 700 : 4000;
}

export function shareDone({ tasks, status }: Job): number {
  return status === 'completed' ? 1 : tasks.done / Math.max(tasks.total, 1);
}

export function timeTaken({ createdAt, endedAt }: Job): string {
  return endedAt === null ? NOTHING : formatDuration((Date.parse(endedAt) - Date.parse(createdAt)) / 1000);
}

export async function revert(jobId: string, summary: string): Promise<void> {
  const body: VNode = (
    <>
      <p>
        <strong>
          <bdi>{summary}</bdi>
        </strong>
      </p>
      <p>A new revision undoes it, and its prices are recalculated. Other changes stay as they are.</p>
    </>
  );
  if (await ask({ title: 'Revert this change?', body, action: 'Revert' })) {
    await writeAndFollow(path`/v1/jobs/${jobId}/revert`, { method: 'POST' });
  }
}

export const JOB_COLUMNS: Column<Job>[] = [
  {
    label: 'Change',
    cell: ({ id, summary }) => (
      <a href={path`#/jobs/${id}`}>
        <bdi>{summary}</bdi>
      </a>
    ),
  },
  {
    label: 'Status',
    kind: 'narrow',
    cell: (job) => (
      <>
        <Status of={job.status} />
        {job.endedAt === null && <small> {Math.floor(100 * shareDone(job))}%</small>}
      </>
    ),
  },
  { label: 'In scope', minor: true, kind: 'number', cell: ({ prices }) => formatCount(prices.total) },
  { label: 'Changed', kind: 'number', cell: ({ prices }) => formatCount(prices.changed) },
  { label: 'Took', kind: 'number', cell: timeTaken },
  { label: 'Started', kind: 'narrow', cell: ({ createdAt }) => formatInstant(createdAt) },
];
