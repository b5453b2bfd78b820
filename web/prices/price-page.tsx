import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { List } from '../../schemas/api.js';
import type { ExplainedPrice } from '../../schemas/explanation.js';
import type { HistoryEntry } from '../../schemas/history.js';
import type { Price } from '../../schemas/price.js';
import { useResource } from '../api/use-resource.js';
import { formatInstant, formatMoney, NOTHING } from '../format.js';
import { RevisionLink } from '../revisions/revision-link.js';
import { TextList } from '../settings/scope-summary.js';
import { Button } from '../ui/controls.js';
import { Card, Page, Values } from '../ui/page.js';
import { Loaded, Notice, Status } from '../ui/states.js';
import { type Column, LongTable } from '../ui/table.js';
import { withQuery } from '../url.js';
import { EditPrice } from './edit-price.js';
import { Explanation } from './explanation.js';
import { HistoryChart } from './history-chart.js';
import { type PriceKey, priceUrl } from './price-link.js';

const HISTORY_SHOWN = 500;
const refresh = (): number => 3000;

const HISTORY_COLUMNS: Column<HistoryEntry>[] = [
  { label: 'From', kind: 'narrow', cell: ({ from }) => (from === null ? 'Earlier' : formatInstant(from)) },
  { label: 'Under', cell: ({ revision }) => (revision ? <RevisionLink number={revision} /> : NOTHING) },
  {
    label: 'Price',
    kind: 'number',
    cell: ({ status, price, currency }) =>
      price && currency ? formatMoney(price, currency) : <Status of={status} />,
  },
];

function History({ items, next }: List<HistoryEntry>): VNode {
  const currency = items.find(({ price }) => price !== null)?.currency;
  return (
    <>
      {currency && <HistoryChart entries={items} currency={currency} />}
      <LongTable label="History" columns={HISTORY_COLUMNS} rows={items} pageSize={8} />
      {next && <small>These are the last {HISTORY_SHOWN} prices.</small>}
    </>
  );
}

function Summary(price: Price): VNode {
  const { status, currency, baseCurrency, brand, categories, tags, priorPrice } = price;
  const list = (values: string[]): VNode | string =>
    values.length > 0 ? <TextList values={values} limit={20} /> : NOTHING;
  return (
    <Card>
      <Values
        as="figures"
        of={{
          Price: status === 'priced' ? formatMoney(price.price, currency) : <Status of={status} />,
          'Regular price': formatMoney(price.regularPrice, currency),
          'Lowest in prior 30 days': priorPrice && formatMoney(priorPrice, currency),
          'Base price': formatMoney(price.basePrice, baseCurrency),
          Cost: formatMoney(price.cost, baseCurrency),
        }}
      />
      {price.reason && <Notice tone="warning">{price.reason}</Notice>}
      <Values
        as="facts"
        of={{ Brand: list(brand === null ? [] : [brand]), Categories: list(categories), Tags: list(tags) }}
      />
    </Card>
  );
}

export function PricePage({ channel, sku }: PriceKey): VNode {
  const url = priceUrl({ channel, sku });
  const price = useResource<Price>(url, { refresh });
  const explanation = useResource<ExplainedPrice>(`${url}/explain`, { refresh });
  const history = useResource<List<HistoryEntry>>(`${url}/history?limit=${HISTORY_SHOWN}`, { refresh });
  const [editing, setEditing] = useState(false);

  function onSaved(): void {
    setEditing(false);
    for (const resource of [price, explanation, history]) resource.reload();
  }

  const lead = (
    <>
      In channel <bdi>{channel}</bdi> · <a href={withQuery('#/prices', { sku })}>See it in every channel</a>
    </>
  );
  const actions = price.data && (
    <>
      <Button writes onClick={() => setEditing(true)}>
        Edit
      </Button>
      <a class="button" href={withQuery('#/settings/new', { channel, sku })}>
        Add a setting for it
      </a>
    </>
  );
  return (
    <Page title={sku} lead={lead} parent={{ href: '#/prices', label: 'Prices' }} actions={actions}>
      <Loaded resource={price}>
        {(stored) => (
          <>
            <Summary {...stored} />
            <div class="columns">
              <Card title="How it is calculated">
                <Loaded resource={explanation}>{(data) => <Explanation {...data} />}</Loaded>
              </Card>
              <Card title="History">
                <Loaded resource={history}>{(data) => <History {...data} />}</Loaded>
              </Card>
            </div>
            {editing && <EditPrice price={stored} onSaved={onSaved} onClose={() => setEditing(false)} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
