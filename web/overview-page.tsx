import type { VNode } from 'preact';
import type { ChannelCount, List } from '../schemas/api.js';
import type { CampaignSummary } from '../schemas/campaign.js';
import type { Job } from '../schemas/job.js';
import { useResource } from './api/use-resource.js';
import { CAMPAIGN_COLUMNS } from './campaigns/campaign-parts.js';
import { countOf, formatCount } from './format.js';
import { JOB_COLUMNS, refreshJobs } from './jobs/job-parts.js';
import { Card, Page } from './ui/page.js';
import { Empty, Loaded, Notice } from './ui/states.js';
import { type Column, LongTable, Table } from './ui/table.js';
import { withQuery } from './url.js';

const SHOWN = 6;
const refresh = (): number => 10_000;

const FIRST_STEPS = [
  ['#/import', 'Import your prices', 'From a CSV file, an Excel workbook or a shop’s export.'],
  [
    '#/settings/new',
    'Add a setting',
    'A markup, a tax or a rounding. You see what would move before it does.',
  ],
  ['#/campaigns/new', 'Plan a campaign', 'A sale that starts and ends by itself.'],
];

const CHANNEL_COLUMNS: Column<ChannelCount>[] = [
  {
    label: 'Channel',
    cell: ({ name }) => (
      <a href={withQuery('#/prices', { channel: name })}>
        <bdi>{name}</bdi>
      </a>
    ),
  },
  { label: 'Prices', kind: 'number', cell: ({ prices }) => formatCount(prices) },
];

function FirstSteps(): VNode {
  return (
    <Card title="Start here">
      <ol class="first-steps">
        {FIRST_STEPS.map(([href, title, text]) => (
          <li key={href}>
            <a href={href}>{title}</a>
            <small class="below">{text}</small>
          </li>
        ))}
      </ol>
    </Card>
  );
}

/** A failed or paused job leaves prices out of date however long ago it started. */
function HeldJobs({ status }: { status: 'failed' | 'paused' }): VNode | null {
  const held = useResource<List<Job>>(`/v1/jobs?status=${status}&limit=1`).data?.items ?? [];
  if (held.length === 0) return null;
  return (
    <Notice tone={status === 'failed' ? 'bad' : 'warning'}>
      <p>Some prices may be out of date, because of a {status} job.</p>
      <a href={`#/jobs?status=${status}`}>See {status} jobs</a>
    </Notice>
  );
}

function RecentJobs(): VNode {
  const jobs = useResource<List<Job>>(`/v1/jobs?limit=${SHOWN}`, { refresh: refreshJobs });
  return (
    <Card title="Recent jobs" aside={<a href="#/jobs">All jobs</a>}>
      <Loaded resource={jobs}>
        {({ items }) =>
          items.length > 0 ? (
            <Table label="Recent jobs" columns={JOB_COLUMNS} rows={items} />
          ) : (
            <Empty title="No jobs yet" action={<a href="#/settings/new">Add a setting</a>} />
          )
        }
      </Loaded>
    </Card>
  );
}

function ComingCampaigns(): VNode {
  const campaigns = useResource<List<CampaignSummary>>('/v1/campaigns', { refresh });
  const nextEvent = ({ status, nextStart }: CampaignSummary): string =>
    status === 'active' ? '' : (nextStart ?? '');
  return (
    <Card title="Campaigns" aside={<a href="#/campaigns">Timeline</a>}>
      <Loaded resource={campaigns}>
        {({ items }) => {
          const coming = items
            .filter(({ status }) => status !== 'ended')
            .sort((one, other) => nextEvent(one).localeCompare(nextEvent(other)));
          return coming.length > 0 ? (
            <Table label="Campaigns" columns={CAMPAIGN_COLUMNS.slice(0, 4)} rows={coming.slice(0, SHOWN)} />
          ) : (
            <Empty title="None are planned" action={<a href="#/campaigns/new">Plan a campaign</a>} />
          );
        }}
      </Loaded>
    </Card>
  );
}

export function OverviewPage(): VNode {
  const channels = useResource<List<ChannelCount>>('/v1/channels');
  const counts = channels.data?.items;
  const total = counts?.reduce((sum, { prices }) => sum + prices, 0) ?? 0;
  const lead =
    counts &&
    (total > 0 ? `${countOf(total, 'price')} in ${countOf(counts.length, 'channel')}` : 'No prices yet');
  return (
    <Page title="Overview" lead={lead ?? '\u00a0'}>
      <Loaded resource={channels}>
        {({ items }) =>
          items.length === 0 ? (
            <FirstSteps />
          ) : (
            <>
              <HeldJobs status="failed" />
              <HeldJobs status="paused" />
              <RecentJobs />
              <div class="columns wide-first">
                <ComingCampaigns />
                <Card title="Channels">
                  <LongTable label="Channels" columns={CHANNEL_COLUMNS} rows={items} pageSize={SHOWN} />
                </Card>
              </div>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
