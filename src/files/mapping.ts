import { COLUMN_FIELDS, type ColumnField, type FileOptions } from '../../schemas/price.js';
import { RepriceError } from '../errors.js';
import { shown } from '../rulebook/fields.js';
import { type Columns, type Shop, shopOf } from './shops.js';
import { type HeaderTest, headerKey } from './table.js';

/** Which column each field is read from. */
export interface Mapping {
  columns: Columns;
  keys: string[];
  shop: Shop | undefined;
  ignoredColumns: string[];
  /** Why the file cannot be imported like this. */
  problem: string | undefined;
}

const ALIASES: Shop['aliases'] = { basePrice: ['price'], baseCurrency: ['currency'], brand: ['vendor'] };
const LISTED_HEADERS = 30;

function parseMap(entries: readonly string[] = []): Map<ColumnField, string> {
  return new Map(
    entries.map((entry) => {
      const [, name = '', header = ''] = /^([^:]*):(.*)$/s.exec(entry) ?? [];
      const field = COLUMN_FIELDS.find((candidate) => headerKey(candidate) === headerKey(name));
      if (field !== undefined) return [field, header.trim()];
      const message = `The option map, ${shown(entry)}, is not FIELD:HEADER with one of the fields`;
      throw new RepriceError('invalid_request', `${message} ${COLUMN_FIELDS.join(', ')}.`);
    }),
  );
}

export function mapColumns(headers: string[], options: FileOptions): Mapping {
  const keys = headers.map(headerKey);
  const shop = shopOf(keys);
  const mapped = parseMap(options.map);
  const claimed = new Set([...mapped.values()].map(headerKey));
  const problems: string[] = [];

  function columnOf(field: ColumnField): number {
    const header = mapped.get(field);
    if (header === '') return -1;
    const names = [headerKey(field), ...(shop?.aliases[field] ?? []), ...(ALIASES[field] ?? [])];
    const key =
      header === undefined
        ? names.find((name) => keys.includes(name) && !claimed.has(name))
        : headerKey(header);
    if (key === undefined) return -1;
    const matches = headers.flatMap((_, column) => (keys[column] === key ? [column] : []));
    const exact = matches.filter((column) => headers[column] === header);
    if (exact.length === 1) return exact[0];
    if (matches.length === 0)
      problems.push(`The option map names a column ${shown(header)}, and there is none.`);
    if (matches.length > 1)
      problems.push(`Several columns are named ${shown(headers[matches[0]])}: rename one.`);
    return matches[0] ?? -1;
  }

  const columns = Object.fromEntries(COLUMN_FIELDS.map((field) => [field, columnOf(field)])) as Columns;
  const used = Object.values(columns);
  const ignoredColumns = headers.filter((header, column) => header !== '' && !used.includes(column));
  const hasInputs = COLUMN_FIELDS.some(
    (field) => columns[field] >= 0 && !['channel', 'sku', 'baseCurrency', 'version'].includes(field),
  );
  if (columns.sku < 0) problems.push('No column holds the sku: name it with the option map, as sku:HEADER.');
  if (!hasInputs && (ignoredColumns.length > 0 || columns.baseCurrency < 0)) {
    problems.push('No column holds the basePrice: name it with the option map, as basePrice:HEADER.');
  }
  if (columns.channel < 0 && options.channel === undefined) {
    problems.push('No column holds the channel: set the option channel, or map as channel:HEADER.');
  }
  const listed = headers.slice(0, LISTED_HEADERS).map(shown).join(', ') || 'missing';
  const problem = problems.length === 0 ? undefined : `${problems.join(' ')} The headers are ${listed}.`;
  return { columns, keys, shop, ignoredColumns, problem };
}

/** A header names the SKU's column and another field's. A title or a note above it does not. */
export function priceHeaderTest(options: FileOptions): HeaderTest {
  return (cells) => {
    const { columns } = mapColumns(cells, options);
    return columns.sku >= 0 && Object.values(columns).filter((column) => column >= 0).length > 1;
  };
}
