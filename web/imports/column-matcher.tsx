import type { VNode } from 'preact';
import type { ColumnField, FileInspection } from '../../schemas/price.js';
import { TextList } from '../settings/scope-summary.js';
import { LongTable } from '../ui/table.js';

/** The header that each field is read from. A blank one leaves the field out. */
export type Matches = Partial<Record<ColumnField, string>>;

const LABELS: Record<ColumnField, string> = {
  sku: 'SKU',
  basePrice: 'Base price',
  baseCurrency: 'Base currency',
  channel: 'Channel',
  cost: 'Cost',
  brand: 'Brand',
  category: 'Category (one path)',
  categories: 'Categories (a list)',
  tags: 'Tags',
  deleted: 'Deleted',
  version: 'Version',
};
const FIELDS = Object.keys(LABELS) as ColumnField[];

interface ColumnMatcherProps {
  inspection: FileInspection;
  /** The user's choices, which go before the server's own matches. */
  chosen: Matches;
  onChange: (chosen: Matches) => void;
}

export function ColumnMatcher({ inspection, chosen, onChange }: ColumnMatcherProps): VNode {
  const matches: Matches = { ...inspection.mapping, ...chosen };
  const columns = inspection.headers
    .map((header, index) => ({ header, samples: [...new Set(inspection.rows.map((row) => row[index]))] }))
    .filter(({ header }) => header !== '');

  function fieldSelect(header: string): VNode {
    const current = FIELDS.find((field) => matches[field] === header);
    const choose = (field: string): void =>
      onChange({ ...chosen, ...(current && { [current]: '' }), ...(field && { [field]: header }) });
    return (
      <select
        aria-label={`Read ${header} as`}
        class={current ? 'matched' : 'muted'}
        value={current ?? ''}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value="">Ignore</option>
        {FIELDS.map((field) => (
          <option key={field} value={field}>
            {LABELS[field]}
          </option>
        ))}
      </select>
    );
  }

  const samplesCell = (samples: string[]): VNode => (
    <span class="muted clamp">
      <TextList values={samples.filter(Boolean).slice(0, 3)} separator=" · " />
    </span>
  );

  return (
    <LongTable
      label="Columns"
      rows={columns}
      pageSize={100}
      columns={[
        { label: 'Column', cell: ({ header }) => <bdi>{header}</bdi> },
        { label: 'First values', cell: ({ samples }) => samplesCell(samples) },
        { label: 'Read as', kind: 'narrow', cell: ({ header }) => fieldSelect(header) },
      ]}
    />
  );
}
