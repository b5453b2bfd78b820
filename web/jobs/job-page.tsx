import type { VNode } from 'preact';
import type { Job, Task } from '../../schemas/job.js';
import type { StageTimes } from '../../schemas/stages.js';
import { request } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { usePagedList, useResource } from '../api/use-resource.js';
import { formatCompact, formatCount, formatDuration, formatInstant, labelOf, NOTHING } from '../format.js';
import { RevisionLink } from '../revisions/revision-link.js';
import { Button } from '../ui/controls.js';
import { Card, Page, Values } from '../ui/page.js';
import { Empty, Failure, Loaded, Notice, Status } from '../ui/states.js';
import { ListTable } from '../ui/table.js';
import { path } from '../url.js';
import { isMoving, revert, shareDone, timeTaken } from './job-parts.js';
import { VBucketMap } from './vbucket-map.js';

function refresh(job: Job): number | undefined {
  if (job.status === 'completed') return undefined;
  return isMoving(job) ? 250 : 2000;
}

function Progress({ job }: { job: Job }): VNode {
  const { status, tasks, prices, pricesPerSecond, etaSeconds, endedAt } = job;
  const timeLeft = status === 'running' && etaSeconds !== null ? formatDuration(etaSeconds) : NOTHING;
  return (
    <Card
      title="Progress"
      aside={
        <span role="status">
          <Status of={status} />
        </span>
      }
    >
      <div class="progress">
        <strong>{Math.floor(100 * shareDone(job))}%</strong>
        <small>
          {formatCount(tasks.done)} of {formatCount(tasks.total)} tasks
        </small>
        <progress aria-label="Tasks done" value={shareDone(job)} />
      </div>
      <Values
        as="figures"
        of={{
          'Prices a second':
            pricesPerSecond && status !== 'paused' ? formatCompact(pricesPerSecond) : NOTHING,
          ...(endedAt === null ? { 'Time left': timeLeft } : { Took: timeTaken(job) }),
          'Prices in scope': formatCount(prices.total),
          'Prices changed': formatCount(prices.changed),
        }}
      />
    </Card>
  );
}

function Stages({ stages }: { stages: StageTimes }): VNode | null {
  const times = Object.entries(stages).filter(([, milliseconds]) => milliseconds >= 1);
  const longest = Math.max(...times.map(([, milliseconds]) => milliseconds));
  if (times.length === 0) return null;
  return (
    <Card title="Time by stage" aside={<small>Summed over workers</small>}>
      <div class="bars">
        {times.map(([stage, milliseconds]) => (
          <div key={stage}>
            <span>{labelOf(stage)}</span>
            <i style={{ width: `${(100 * milliseconds) / longest}%` }} />
            <span>{formatDuration(milliseconds / 1000)}</span>
          </div>
        ))}
      </div>
    </Card>
  );
}

function FailedTasks({ jobId, post }: { jobId: string; post: (url: string) => void }): VNode {
  const tasks = usePagedList<Task>(path`/v1/jobs/${jobId}/tasks?status=failed`, { refresh: () => 2000 });
  const retryButton = ({ id }: Task): VNode => (
    <Button writes onClick={() => post(path`/v1/tasks/${id}/retry`)}>
      Retry
    </Button>
  );
  return (
    <Card title="Failed tasks">
      <ListTable
        label="Failed tasks"
        list={tasks}
        empty={<Empty title="None are left" />}
        columns={[
          { label: 'Error', cell: ({ error }) => error },
          { label: 'vBucket', kind: 'number', cell: ({ vBucket }) => vBucket },
          { label: 'Page', kind: 'number', cell: ({ page }) => page },
          { label: 'Attempts', kind: 'number', cell: ({ attempts }) => attempts },
          { label: 'Action', kind: 'number', cell: retryButton },
        ]}
      />
    </Card>
  );
}

export function JobPage({ id }: { id: string }): VNode {
  const url = path`/v1/jobs/${id}`;
  const resource = useResource<Job>(`${url}?include=vBuckets`, { refresh });
  const action = useAction();
  const post = (to: string): Promise<void> =>
    action.run(() => request(to, { method: 'POST' }).then(resource.reload));
  const job = resource.data;
  const isPaused = job?.status === 'paused';

  const actions = job && (
    <>
      {job.endedAt === null && (
        <Button writes disabled={action.busy} onClick={() => post(`${url}/${isPaused ? 'resume' : 'pause'}`)}>
          {isPaused ? 'Resume' : 'Pause'}
        </Button>
      )}
      {job.tasks.failed > 0 && (
        <Button kind="primary" writes disabled={action.busy} onClick={() => post(`${url}/retry`)}>
          Retry failed tasks
        </Button>
      )}
      {job.type !== 'Recalculation' && (
        <Button
          kind="danger"
          writes
          disabled={action.busy}
          onClick={() => action.run(() => revert(id, job.summary))}
        >
          Revert
        </Button>
      )}
    </>
  );
  const lead = job && (
    <>
      <RevisionLink number={job.revision} /> · started {formatInstant(job.createdAt)}
    </>
  );

  return (
    <Page
      title={job?.summary ?? 'Job'}
      lead={lead}
      parent={{ href: '#/jobs', label: 'Jobs' }}
      actions={actions}
    >
      <Failure error={action.error} />
      <Loaded resource={resource}>
        {(shown) => (
          <>
            {shown.message && (
              <Notice tone={shown.tasks.failed > 0 ? 'bad' : 'neutral'}>{shown.message}</Notice>
            )}
            {isPaused && (
              <Notice tone="warning">
                Pausing only holds the work back: the change is still in force. Revert undoes it.
              </Notice>
            )}
            <div class="columns">
              <Card title="vBuckets" aside={<small>Each square is 1/1,024 of the catalogue</small>}>
                <VBucketMap vBuckets={shown.vBuckets ?? ''} />
              </Card>
              <div class="stack">
                <Progress job={shown} />
                <Stages stages={shown.stages} />
              </div>
            </div>
            {shown.tasks.failed > 0 && <FailedTasks key={shown.tasks.failed} jobId={id} post={post} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
