import { Price } from '../../schemas/price.js';
import { csvCell, joinList } from './csv-cells.js';

export type ExportFormat = 'csv' | 'ndjson';
export type ExportColumn = Exclude<keyof Price, 'revision'>;

/** Without `revision`, equal catalogues give equal files. */
export const EXPORT_COLUMNS = Object.keys(Price.properties).filter(
  (name) => name !== 'revision',
) as readonly ExportColumn[];

/** How a format spells a row. */
export interface Syntax {
  header: string;
  /** What comes before a column's value. */
  lead(column: ExportColumn): string;
  /** In place of the lead and value of a column that only some prices have. */
  omitted: string;
  none: string;
  /** Around an amount or a code. */
  quote: string;
  text(text: string): string;
  list(items: readonly string[]): string;
  /** Around a list whose items need no escapes; `listQuote` is added for several. */
  listOpen: string;
  listClose: string;
  listQuote: string;
  /** An item of such a list, or undefined for one that needs `list`. */
  plainItem(text: string): string | undefined;
  end: string;
}

export const SYNTAXES: Record<ExportFormat, Syntax> = {
  csv: {
    header: `${EXPORT_COLUMNS.join()}\n`,
    lead: (column) => (column === EXPORT_COLUMNS[0] ? '' : ','),
    omitted: ',',
    none: '',
    quote: '',
    text: csvCell,
    list: (items) => csvCell(joinList(items)),
    listOpen: '',
    listClose: '',
    listQuote: '"',
    plainItem: (text) => (csvCell(joinList([text])) === text ? text : undefined),
    end: '\n',
  },
  ndjson: {
    header: '',
    lead: (column) => `${column === EXPORT_COLUMNS[0] ? '{' : ','}"${column}":`,
    omitted: '',
    none: 'null',
    quote: '"',
    text: (text) => JSON.stringify(text),
    list: (items) => JSON.stringify(items),
    listOpen: '[',
    listClose: ']',
    listQuote: '',
    plainItem: (text) => JSON.stringify(text),
    end: '}\n',
  },
};
