import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CampaignSummary } from '../../schemas/campaign.js';
import { usePagedList } from '../api/use-resource.js';
import { labelOf } from '../format.js';
import { Select } from '../ui/controls.js';
import { Card, Page } from '../ui/page.js';
import { Empty, Notice } from '../ui/states.js';
import { ListTable } from '../ui/table.js';
import { withQuery } from '../url.js';
import { CAMPAIGN_COLUMNS } from './campaign-parts.js';
import { LOCAL_ZONE } from './schedule-form.js';
import { RUNS_SHOWN, Timeline } from './timeline.js';

const SPANS = [
  ['7', 'A week'],
  ['35', 'Five weeks'],
  ['91', 'A quarter'],
  ['364', 'A year'],
] as const;

const STATUSES = ['active', 'scheduled', 'ended'].map((status) => [status, labelOf(status)] as const);

export function CampaignsPage(): VNode {
  const [days, setDays] = useState('35');
  const [status, setStatus] = useState('');
  const url = withQuery('/v1/campaigns', { runs: RUNS_SHOWN, status });
  const campaigns = usePagedList<CampaignSummary>(url, { refresh: () => 10_000 });
  const listed = campaigns.data?.items ?? [];
  const startOf = ({ runs }: CampaignSummary): string => runs?.[0]?.start ?? '';
  const ahead = listed.filter(startOf).sort((one, other) => startOf(one).localeCompare(startOf(other)));

  const plan = (
    <a class="button primary" href="#/campaigns/new">
      Plan a campaign
    </a>
  );
  const lead = `Settings that start and end by themselves. Times are shown in ${LOCAL_ZONE}.`;
  return (
    <Page title="Campaigns" lead={lead} actions={plan}>
      {listed.some(({ late }) => late) && (
        <Notice tone="bad">A campaign is late to start or end. Check that a scheduler is running.</Notice>
      )}
      {ahead.length > 0 && (
        <Card
          title="Timeline"
          aside={<Select<string> label="Show" options={SPANS} value={days} onChange={setDays} />}
        >
          <Timeline campaigns={ahead} days={Number(days)} />
        </Card>
      )}
      <Card
        title="All campaigns"
        aside={
          <Select<string>
            label="Status"
            options={[['', 'Any'], ...STATUSES]}
            value={status}
            onChange={setStatus}
          />
        }
      >
        <ListTable
          label="Campaigns"
          list={campaigns}
          columns={CAMPAIGN_COLUMNS}
          empty={
            <Empty title={status ? `No ${status} campaigns` : 'No campaigns yet'}>
              Plan a sale ahead, and its prices go on and come off on time.
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}
