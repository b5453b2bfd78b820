import type { VNode } from 'preact';
import type { List } from '../../schemas/api.js';
import type { ProjectionState, ProjectionStatus, SetAsidePrice } from '../../schemas/projection.js';
import type { ConsumerStatus } from '../../schemas/status.js';
import { request } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { usePagedList, useResource } from '../api/use-resource.js';
import {
  countIfAny,
  countOf,
  formatCompact,
  formatCount,
  formatDuration,
  formatInstant,
  NOTHING,
} from '../format.js';
import { PriceLink } from '../prices/price-link.js';
import { Button } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { Card, Page, Values } from '../ui/page.js';
import { Empty, Failure, Loaded, Notice, Status, type Tone } from '../ui/states.js';
import { type Column, ListTable, Table } from '../ui/table.js';
import { path } from '../url.js';

const refresh = (): number => 2000;

const TONES: Record<ProjectionState, Tone> = {
  current: 'good',
  behind: 'busy',
  resetting: 'busy',
  failing: 'bad',
  stopped: 'warning',
};

function timeToCatchUp({ etaSeconds }: { etaSeconds: number | null }): string {
  return etaSeconds ? formatDuration(etaSeconds) : NOTHING;
}

const CONSUMER_COLUMNS: Column<ConsumerStatus>[] = [
  { label: 'Consumer', cell: ({ name }) => name },
  { label: 'Topic', cell: ({ topic }) => topic },
  { label: 'Events behind', kind: 'number', cell: ({ lag }) => formatCount(lag) },
  { label: 'Events a second', kind: 'number', cell: ({ eventsPerSecond }) => formatCount(eventsPerSecond) },
  { label: 'Catches up in', kind: 'number', cell: timeToCatchUp },
];

const SET_ASIDE_COLUMNS: Column<SetAsidePrice>[] = [
  { label: 'Price set aside', cell: PriceLink },
  { label: 'Reason', cell: ({ reason }) => reason },
  { label: 'Last refused', kind: 'narrow', cell: ({ at }) => formatInstant(at) },
];

function SetAside({ name }: { name: string }): VNode {
  const prices = usePagedList<SetAsidePrice>(path`/v1/projections/${name}/set-aside`, { refresh });
  return (
    <ListTable
      label="Prices set aside"
      list={prices}
      columns={SET_ASIDE_COLUMNS}
      empty={<Empty title="None are left" />}
    />
  );
}

async function rebuild(name: string): Promise<void> {
  const body = <p>It is reset, and every price is sent to it again. That can take a long time.</p>;
  if (await ask({ title: `Rebuild ${name}?`, body, action: 'Rebuild' })) {
    await request(path`/v1/projections/${name}/rebuild`, { method: 'POST' });
  }
}

function Projection(projection: ProjectionStatus): VNode {
  const { name, state, lag, pricesPerSecond, sent, setAside, error } = projection;
  const action = useAction();
  const aside = (
    <div class="actions">
      <Status of={state} tone={TONES[state]} />
      <Button writes disabled={action.busy} onClick={() => action.run(() => rebuild(name))}>
        Rebuild
      </Button>
    </div>
  );
  return (
    <Card title={name} aside={aside}>
      <Failure error={action.error} />
      {error && <Notice tone="bad">{error}</Notice>}
      <Values
        as="figures"
        of={{
          Lag: countOf(lag, 'block'),
          'Catches up in': timeToCatchUp(projection),
          'Prices a second': formatCompact(pricesPerSecond),
          'Prices sent': formatCount(sent),
          'Set aside': countIfAny(setAside),
        }}
      />
      {setAside > 0 && <SetAside name={name} />}
    </Card>
  );
}

export function ProjectionsPage(): VNode {
  const projections = useResource<List<ProjectionStatus>>('/v1/projections', { refresh });
  const consumers = useResource<List<ConsumerStatus>>('/v1/consumers', { refresh });
  return (
    <Page title="Projections" lead="How far the systems that receive your prices are behind.">
      <Loaded resource={projections}>
        {({ items }) =>
          items.length > 0 ? (
            items.map((projection) => <Projection key={projection.name} {...projection} />)
          ) : (
            <Card>
              <Empty title="No projections">
                A projection sends each changed price on to a shop or a search index. Start the server with{' '}
                <code>--webhook URL</code> to add one.
              </Empty>
            </Card>
          )
        }
      </Loaded>
      <Card title="Consumers">
        <Loaded resource={consumers}>
          {({ items }) => <Table label="Consumers" columns={CONSUMER_COLUMNS} rows={items} />}
        </Loaded>
      </Card>
    </Page>
  );
}
