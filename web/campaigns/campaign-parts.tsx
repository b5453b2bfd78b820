import type { VNode } from 'preact';
import type { CampaignSummary } from '../../schemas/campaign.js';
import { formatCount, formatInstant, NOTHING } from '../format.js';
import { Status } from '../ui/states.js';
import type { Column } from '../ui/table.js';
import { path } from '../url.js';

export function CampaignStatus({ status, late }: CampaignSummary): VNode {
  return late ? <Status of="late" tone="bad" /> : <Status of={status} />;
}

export const CAMPAIGN_COLUMNS: Column<CampaignSummary>[] = [
  {
    label: 'Campaign',
    cell: ({ id, name }) => (
      <a href={path`#/campaigns/${id}`}>
        <bdi>{name}</bdi>
      </a>
    ),
  },
  { label: 'Status', kind: 'narrow', cell: CampaignStatus },
  {
    label: 'Next start',
    kind: 'narrow',
    cell: ({ nextStart }) => (nextStart ? formatInstant(nextStart) : NOTHING),
  },
  { label: 'Next end', kind: 'narrow', cell: ({ nextEnd }) => (nextEnd ? formatInstant(nextEnd) : NOTHING) },
  { label: 'Settings', minor: true, kind: 'number', cell: ({ settingCount }) => formatCount(settingCount) },
];
