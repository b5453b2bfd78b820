import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { PAGE_SIZE, type PagedList } from '../api/use-resource.js';
import { formatCount } from '../format.js';
import { Loaded } from './states.js';

export interface Column<Row> {
  label: string;
  cell: (row: Row) => ComponentChildren;
  /** `number` aligns to the right, and `narrow` never wraps. */
  kind?: 'number' | 'narrow';
  /** Left out at phone width. */
  minor?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
}

/** At phone width each row becomes a block, and its cells show their labels. */
export function Table<Row>({ label, columns, rows }: TableProps<Row> & { rows: Row[] }): VNode {
  return (
    <div class="scroller">
      <table class="rows" aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ label, kind }) => (
              <th key={label} scope="col" class={kind}>
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ label, kind, minor, cell }) => (
                <td key={label} class={`${kind ?? ''} ${minor ? 'minor' : ''}`} data-label={label}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Pager({
  page,
  previous,
  next,
}: Pick<PagedList<unknown>, 'page' | 'previous' | 'next'>): VNode | null {
  if (!previous && !next) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <span aria-live="polite">Page {formatCount(page)}</span>
      <button type="button" class="button" aria-disabled={!previous} onClick={previous}>
        Previous
      </button>
      <button type="button" class="button" aria-disabled={!next} onClick={next}>
        Next
      </button>
    </nav>
  );
}

/** A list that the server pages. */
export function ListTable<Row>(props: TableProps<Row> & { list: PagedList<Row>; empty: VNode }): VNode {
  const { list, empty, ...table } = props;
  return (
    <Loaded resource={list}>
      {({ items }) => (
        <>
          {items.length === 0 ? empty : <Table {...table} rows={items} />}
          <Pager {...list} />
        </>
      )}
    </Loaded>
  );
}

/** A list that is all at hand, and may be too long to draw. */
export function LongTable<Row>(props: TableProps<Row> & { rows: Row[]; pageSize?: number }): VNode {
  const { rows, pageSize = PAGE_SIZE, ...table } = props;
  const [wanted, setPage] = useState(1);
  const pages = Math.max(1, Math.ceil(rows.length / pageSize));
  const page = Math.min(wanted, pages);
  return (
    <>
      <Table {...table} rows={rows.slice((page - 1) * pageSize, page * pageSize)} />
      <Pager
        page={page}
        previous={page > 1 ? () => setPage(page - 1) : undefined}
        next={page < pages ? () => setPage(page + 1) : undefined}
      />
    </>
  );
}
