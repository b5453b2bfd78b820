import type { VNode } from 'preact';
import type { Schedule } from '../../schemas/campaign.js';
import type { RevisionDetails } from '../../schemas/revision.js';
import type { Setting } from '../../schemas/setting.js';
import { describeEffect } from '../../src/pricing/describe.js';
import { useAction } from '../api/use-action.js';
import { useResource } from '../api/use-resource.js';
import { formatInstant, NOTHING } from '../format.js';
import { revert } from '../jobs/job-parts.js';
import { ScopeSummary } from '../settings/scope-summary.js';
import { titleOf } from '../settings/setting-parts.js';
import { Button } from '../ui/controls.js';
import { Card, Page, Values } from '../ui/page.js';
import { Failure, Loaded, Status } from '../ui/states.js';
import { type Column, LongTable } from '../ui/table.js';
import { path } from '../url.js';
import { RevisionLink } from './revision-link.js';

interface Difference<Side> {
  name: string;
  before?: Side;
  after?: Side;
}

function settingDifferences({ put, replaced }: RevisionDetails): Difference<Setting>[] {
  const byId = new Map<number, Difference<Setting>>();
  for (const before of replaced) byId.set(before.id, { name: titleOf(before), before });
  for (const after of put) byId.set(after.id, { ...byId.get(after.id), name: titleOf(after), after });
  return [...byId.values()];
}

function settingCell(setting: Setting): VNode {
  return (
    <>
      {describeEffect(setting)}
      {setting.priority ? <small> · priority {setting.priority}</small> : null}
      <div>
        <ScopeSummary scope={setting.scope} />
      </div>
    </>
  );
}

function campaignCell({ status, startsAt, endsAt, timeZone, repeat }: Schedule & { status: string }): VNode {
  return (
    <>
      <Status of={status} />
      <small class="below">
        {startsAt} {endsAt ? `to ${endsAt}` : 'onwards'} {timeZone}
        {repeat && `, at ${repeat.cron} for ${repeat.duration}`}
      </small>
    </>
  );
}

interface DifferencesProps<Side> {
  title: string;
  rows: Difference<Side>[];
  cell: (side: Side) => VNode;
}

function Differences<Side>({ title, rows, cell }: DifferencesProps<Side>): VNode | null {
  const columns: Column<Difference<Side>>[] = [
    { label: 'Name', cell: ({ name }) => <bdi>{name}</bdi> },
    { label: 'Before', cell: ({ before }) => (before ? cell(before) : NOTHING) },
    { label: 'After', cell: ({ after }) => (after ? cell(after) : 'Removed') },
  ];
  if (rows.length === 0) return null;
  return (
    <Card title={title}>
      <LongTable label={title} columns={columns} rows={rows} />
    </Card>
  );
}

function Details({ revision }: { revision: RevisionDetails }): VNode {
  const { author, at, job, reverts, scope, campaigns } = revision;
  const campaignRows = campaigns.map(({ before, after }) => ({
    name: (after ?? before)?.name ?? '',
    before,
    after,
  }));
  return (
    <>
      <Card>
        <Values
          as="facts"
          of={{
            By: <bdi>{author}</bdi>,
            When: formatInstant(at),
            Job: job ? <a href={path`#/jobs/${job.id}`}>Open its job</a> : 'None: it moved no price',
            Reverts: reverts && <RevisionLink number={reverts} />,
            Recalculated: scope && <ScopeSummary scope={scope} />,
          }}
        />
      </Card>
      <Differences title="Campaigns" rows={campaignRows} cell={campaignCell} />
      <Differences title="Settings" rows={settingDifferences(revision)} cell={settingCell} />
    </>
  );
}

export function RevisionPage({ number }: { number: string }): VNode {
  const resource = useResource<RevisionDetails>(path`/v1/revisions/${number}`);
  const action = useAction();
  const { job, summary = '' } = resource.data ?? {};
  const reversal = job && job.type !== 'Recalculation' && (
    <Button
      kind="danger"
      writes
      disabled={action.busy}
      onClick={() => action.run(() => revert(job.id, summary))}
    >
      Revert
    </Button>
  );
  const parent = { href: '#/revisions', label: 'Revisions' };
  return (
    <Page title={`Revision ${number}`} lead={<bdi>{summary}</bdi>} parent={parent} actions={reversal}>
      <Failure error={action.error} />
      <Loaded resource={resource}>{(revision) => <Details revision={revision} />}</Loaded>
    </Page>
  );
}
