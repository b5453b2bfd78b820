import type { VNode } from 'preact';
import type { Price } from '../../schemas/price.js';
import { download } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { useChannelNames } from '../api/use-channels.js';
import { usePagedList, useResource, useSettled } from '../api/use-resource.js';
import { countOf, formatMoney, labelOf } from '../format.js';
import { type Route, replaceRoute } from '../router.js';
import { KEYS, TextList } from '../settings/scope-summary.js';
import { Button, TextField } from '../ui/controls.js';
import { Card, Page } from '../ui/page.js';
import { Empty, Failure, Status } from '../ui/states.js';
import { type Column, ListTable } from '../ui/table.js';
import { withQuery } from '../url.js';
import { priceHref } from './price-link.js';

const FILTERS = ['sku' as const, ...KEYS.filter((key) => key !== 'sku')];

function sellingPrice({ status, price, regularPrice, currency }: Price): VNode {
  if (status !== 'priced') return <Status of={status} />;
  return (
    <span>
      {regularPrice !== price && <s>{formatMoney(regularPrice, '').trim()}</s>}{' '}
      <b>{formatMoney(price, currency)}</b>
    </span>
  );
}

const COLUMNS: Column<Price>[] = [
  {
    label: 'SKU',
    cell: (price) => (
      <a href={priceHref(price)}>
        <bdi>{price.sku}</bdi>
      </a>
    ),
  },
  { label: 'Channel', cell: ({ channel }) => <bdi>{channel}</bdi> },
  { label: 'Brand', minor: true, cell: ({ brand }) => brand && <bdi>{brand}</bdi> },
  { label: 'Categories', minor: true, cell: ({ categories }) => <TextList values={categories} limit={1} /> },
  {
    label: 'Base price',
    minor: true,
    kind: 'number',
    cell: (price) => formatMoney(price.basePrice, price.baseCurrency),
  },
  { label: 'Price', kind: 'number', cell: sellingPrice },
];

export function PricesPage({ query }: Pick<Route, 'query'>): VNode {
  const scope = Object.fromEntries(KEYS.map((key) => [key, query[key]?.trim()]));
  const filter = useSettled(withQuery('', scope));
  const prices = usePagedList<Price>(`/v1/prices${filter}`);
  const counts = useResource<Record<string, number>>(`/v1/prices/counts${filter}`).data;
  const total = counts && Object.values(counts).reduce((sum, count) => sum + count, 0);
  const channels = useChannelNames();
  const action = useAction();

  const exportAs = (format: string) => (): Promise<void> =>
    action.run(() => download(withQuery('/v1/prices/export', { ...scope, format }), `prices.${format}`));
  const actions = (
    <>
      {filter && (
        <a class="button" href={`#/settings/new${filter}`}>
          Add a setting for these
        </a>
      )}
      {['csv', 'ndjson'].map((format) => (
        <Button key={format} disabled={action.busy || total === 0} onClick={exportAs(format)}>
          Export {format.toUpperCase()}
        </Button>
      ))}
    </>
  );
  const lead =
    total === undefined
      ? '\u00a0'
      : `${countOf(total, 'price')} in ${filter ? 'this selection' : 'the catalogue'}`;

  return (
    <Page
      title="Prices"
      lead={<span role="status">{action.busy ? 'Exporting…' : lead}</span>}
      actions={actions}
    >
      <Failure error={action.error} />
      <Card>
        <search class="filters">
          {FILTERS.map((key) => (
            <TextField
              key={key}
              label={labelOf(key)}
              type="search"
              placeholder={key === 'sku' ? 'Exact SKU' : 'Any'}
              suggestions={key === 'channel' ? channels : undefined}
              value={query[key] ?? ''}
              onChange={(value) => replaceRoute(withQuery('#/prices', { ...query, [key]: value }))}
            />
          ))}
        </search>
        <ListTable
          label="Prices"
          list={prices}
          columns={COLUMNS}
          empty={
            filter ? (
              <Empty title="No prices match" action={<a href="#/prices">Clear the filters</a>}>
                Filters match whole values, and a SKU's capitals count. A category includes those under it.
              </Empty>
            ) : (
              <Empty title="No prices yet" action={<a href="#/import">Import a file</a>}>
                Bring your catalogue in from a CSV file or an Excel workbook.
              </Empty>
            )
          }
        />
      </Card>
    </Page>
  );
}
