import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Job, JobStatus } from '../../schemas/job.js';
import type { Scope } from '../../schemas/scope.js';
import { useAction } from '../api/use-action.js';
import { usePagedList } from '../api/use-resource.js';
import { writeAndFollow } from '../api/write.js';
import { labelOf } from '../format.js';
import { type Route, replaceRoute } from '../router.js';
import { ScopeEditor } from '../settings/scope-editor.js';
import { Button, Form, Select } from '../ui/controls.js';
import { Dialog } from '../ui/dialog.js';
import { FormFooter } from '../ui/form-footer.js';
import { Card, Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { ListTable } from '../ui/table.js';
import { withQuery } from '../url.js';
import { JOB_COLUMNS, refreshJobs } from './job-parts.js';

const STATUSES: JobStatus[] = ['pending', 'running', 'paused', 'completed', 'failed'];

function RecalculateDialog({ onClose }: { onClose: () => void }): VNode {
  const [scope, setScope] = useState<Scope>({});
  const action = useAction();
  const start = (): Promise<void> =>
    writeAndFollow('/v1/recalculations', { method: 'POST', body: { scope } });
  return (
    <Dialog title="Recalculate prices" onClose={onClose}>
      <Form onSubmit={() => action.run(start)}>
        <p>Works the prices out again under today's settings. A change of settings does this by itself.</p>
        <ScopeEditor scope={scope} onChange={setScope} />
        <FormFooter action={action} label="Start the job" cancel={onClose} />
      </Form>
    </Dialog>
  );
}

export function JobsPage({ query: { status = '' } }: Pick<Route, 'query'>): VNode {
  const jobs = usePagedList<Job>(withQuery('/v1/jobs', { status }), { refresh: refreshJobs });
  const [recalculating, setRecalculating] = useState(false);
  return (
    <Page
      title="Jobs"
      lead="Each change of settings starts a job that recalculates the prices in its scope."
      actions={
        <Button writes onClick={() => setRecalculating(true)}>
          Recalculate
        </Button>
      }
    >
      <Card>
        <div class="filters">
          <Select
            label="Status"
            value={status}
            options={[['', 'Any'], ...STATUSES.map((name) => [name, labelOf(name)] as const)]}
            onChange={(chosen) => replaceRoute(withQuery('#/jobs', { status: chosen }))}
          />
        </div>
        <ListTable
          label="Jobs"
          list={jobs}
          columns={JOB_COLUMNS}
          empty={
            status ? (
              <Empty title={`No ${status} jobs`} />
            ) : (
              <Empty title="No jobs yet" action={<a href="#/settings/new">Add a setting</a>}>
                The first one starts when you add a setting.
              </Empty>
            )
          }
        />
      </Card>
      {recalculating && <RecalculateDialog onClose={() => setRecalculating(false)} />}
    </Page>
  );
}
