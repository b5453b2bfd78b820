import type { VNode } from 'preact';
import type { RevisionSummary } from '../../schemas/revision.js';
import { usePagedList } from '../api/use-resource.js';
import { formatCount, formatInstant, NOTHING } from '../format.js';
import { Card, Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { type Column, ListTable } from '../ui/table.js';

function describeCounts({ settings }: RevisionSummary): string {
  const counts = Object.entries(settings).filter(([, count]) => count > 0);
  return counts.map(([verb, count]) => `${formatCount(count)} ${verb}`).join(', ') || NOTHING;
}

const COLUMNS: Column<RevisionSummary>[] = [
  {
    label: 'Change',
    cell: ({ number, summary }) => (
      <a href={`#/revisions/${number}`}>
        <bdi>{summary}</bdi>
      </a>
    ),
  },
  { label: 'Settings', cell: describeCounts },
  { label: 'By', cell: ({ author }) => <bdi>{author}</bdi> },
  { label: 'When', kind: 'narrow', cell: ({ at }) => formatInstant(at) },
  { label: 'Revision', kind: 'number', cell: ({ number }) => number },
];

export function RevisionsPage(): VNode {
  const revisions = usePagedList<RevisionSummary>('/v1/revisions', { refresh: () => 10_000 });
  return (
    <Page title="Revisions" lead="Every change of settings and campaigns, with who made it.">
      <Card>
        <ListTable
          label="Revisions"
          list={revisions}
          columns={COLUMNS}
          empty={
            <Empty title="No revisions yet">Adding a setting or planning a campaign makes the first.</Empty>
          }
        />
      </Card>
    </Page>
  );
}
