import type { VNode } from 'preact';
import { CampaignPage } from './campaigns/campaign-page.js';
import { CampaignsPage } from './campaigns/campaigns-page.js';
import { ImportPage } from './imports/import-page.js';
import { JobPage } from './jobs/job-page.js';
import { JobsPage } from './jobs/jobs-page.js';
import { OverviewPage } from './overview-page.js';
import { PricePage } from './prices/price-page.js';
import { PricesPage } from './prices/prices-page.js';
import { ProjectionsPage } from './projections/projections-page.js';
import { RevisionPage } from './revisions/revision-page.js';
import { RevisionsPage } from './revisions/revisions-page.js';
import type { Route } from './router.js';
import { SettingPage } from './settings/setting-page.js';
import { SettingsPage } from './settings/settings-page.js';

export interface Section {
  /** The first part of its routes. */
  name: string;
  label: string;
  /** An SVG path on a grid of 20. */
  icon: string;
  page(route: Route): VNode;
}

export const SECTIONS: Section[] = [
  {
    name: '',
    label: 'Overview',
    icon: 'M3 9l7-6 7 6v8h-5v-5H8v5H3z',
    page: () => <OverviewPage />,
  },
  {
    name: 'prices',
    label: 'Prices',
    icon: 'M3 3h7l7.5 7.5-7 7L3 10zM6.75 6.75h.01',
    page: ({ parts: [, channel, sku], query }) =>
      sku ? <PricePage channel={channel} sku={sku} /> : <PricesPage query={query} />,
  },
  {
    name: 'import',
    label: 'Import',
    icon: 'M10 13V3M6 7l4-4 4 4M3 13v4h14v-4',
    page: () => <ImportPage />,
  },
  {
    name: 'settings',
    label: 'Settings',
    icon: 'M3 6h14M3 14h14M13 3.5v5M7 11.5v5',
    page: ({ parts: [, id], query }) =>
      id ? <SettingPage id={id} query={query} /> : <SettingsPage query={query} />,
  },
  {
    name: 'campaigns',
    label: 'Campaigns',
    icon: 'M3 5h14v12H3zM3 9h14M7 3v3M13 3v3',
    page: ({ parts: [, id] }) => (id ? <CampaignPage id={id} /> : <CampaignsPage />),
  },
  {
    name: 'jobs',
    label: 'Jobs',
    icon: 'M3 3h5.5v5.5H3zM11.5 3H17v5.5h-5.5zM3 11.5h5.5V17H3zM11.5 11.5H17V17h-5.5z',
    page: ({ parts: [, id], query }) => (id ? <JobPage id={id} /> : <JobsPage query={query} />),
  },
  {
    name: 'revisions',
    label: 'Revisions',
    icon: 'M10 3a7 7 0 100 14 7 7 0 000-14zM10 6v4l3 2',
    page: ({ parts: [, number] }) => (number ? <RevisionPage number={number} /> : <RevisionsPage />),
  },
  {
    name: 'projections',
    label: 'Projections',
    icon: 'M3 10h5l4-5h5M8 10l4 5h5M15 3l2 2-2 2M15 13l2 2-2 2',
    page: () => <ProjectionsPage />,
  },
];
