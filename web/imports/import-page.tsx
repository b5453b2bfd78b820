import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RejectedChange } from '../../schemas/changes.js';
import { usePagedList } from '../api/use-resource.js';
import { formatInstant, NOTHING } from '../format.js';
import { PriceLink } from '../prices/price-link.js';
import { Card, Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { type Column, ListTable } from '../ui/table.js';
import { FileImport } from './file-import.js';
import { ROW_ERROR_COLUMNS } from './import-outcome.js';

const REJECTED_COLUMNS: Column<RejectedChange>[] = [
  ...ROW_ERROR_COLUMNS,
  {
    label: 'Price',
    cell: ({ channel, sku }) => (channel && sku ? <PriceLink channel={channel} sku={sku} /> : NOTHING),
  },
  { label: 'When', kind: 'narrow', cell: ({ at }) => formatInstant(at) },
];

function RecentRejections(): VNode {
  const rejected = usePagedList<RejectedChange>('/v1/rejected-changes');
  return (
    <Card title="Recently rejected changes">
      <ListTable
        label="Recently rejected changes"
        list={rejected}
        columns={REJECTED_COLUMNS}
        empty={
          <Empty title="Nothing has been rejected">Bad rows from any file or feed are listed here.</Empty>
        }
      />
    </Card>
  );
}

export function ImportPage(): VNode {
  const [choice, setChoice] = useState<{ file: File; count: number }>();

  function choose(input: HTMLInputElement): void {
    const file = input.files?.[0];
    if (file) setChoice({ file, count: (choice?.count ?? 0) + 1 });
    // So that a corrected file of the same name can be chosen again.
    input.value = '';
  }

  return (
    <Page
      title="Import"
      lead="Add or update prices from a file. A bad row is rejected alone, and the rest go in."
    >
      {/* The input covers the whole area, so the browser itself handles dropping, clicking and the keyboard. */}
      <label class={choice ? 'dropzone chosen' : 'dropzone'}>
        <input type="file" onChange={(event) => choose(event.currentTarget)} />
        <strong>{choice ? <bdi>{choice.file.name}</bdi> : 'Choose a file, or drop it here'}</strong>
        <small>
          {choice
            ? 'Choose another file'
            : 'CSV, Excel or JSON with a SKU and a price, or a product export from Shopify, WooCommerce or Magento'}
        </small>
      </label>
      {choice ? <FileImport key={choice.count} file={choice.file} /> : <RecentRejections />}
    </Page>
  );
}
