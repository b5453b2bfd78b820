import type { ChangeChunk, PriceChange } from '../catalog/types.js';
import { AmountReader } from './amount-reader.js';
import { splitList, unguarded } from './csv-cells.js';
import type { DecimalMark } from './decimal-mark.js';
import { EXPORT_COLUMNS } from './export-formats.js';
import {
  type ChangeDefaults,
  checkVersion,
  RowFault,
  readBrand,
  readChannel,
  readCurrency,
  readSku,
  readTerms,
  rejection,
} from './fields.js';
import type { Mapping } from './mapping.js';
import { memoize } from './memoize.js';
import type { Columns, CompleteRow } from './shops.js';
import {
  type Cell,
  checkWidth,
  isBlank,
  paddedWidth,
  type Rows,
  readFlag,
  type Table,
  textOf,
} from './table.js';

type Terms = readonly string[] | null;

/** `="0123"` is how some programs keep a SKU's zeros in a spreadsheet. */
const DIGITS_AS_FORMULA = /^="(\d+)"$/;
const TOTAL = /^(?:grand |sub)?(?:totals?|sum|summe|gesamt|toplam)\W*$/i;

const channelOf = memoize((text) => (text.trim() === '' ? null : readChannel(unguarded(text))));
const currencyOf = memoize((text) => (text.trim() === '' ? null : readCurrency(text)));
const brandOf = memoize((text) => readBrand(unguarded(text)));
const categoryOf = memoize((text) => readTerms('categories', [unguarded(text)]));
const categoriesOf = memoize((text) => readTerms('categories', splitList(unguarded(text))));
const tagsOf = memoize((text) => readTerms('tags', splitList(unguarded(text))));

function cellAt(cells: Cell[], column: number): Cell | undefined {
  return column < 0 ? undefined : cells[column];
}

function skuOf(cell: Cell): string {
  if (typeof cell === 'string')
    return cell[0] === '=' ? cell.replace(DIGITS_AS_FORMULA, '$1') : unguarded(cell);
  if (Math.abs(cell) < 1e15) return String(cell);
  throw new RowFault(
    `sku ${cell} has more digits than a spreadsheet's number keeps: format the column as text`,
  );
}

function versionOf(cell: Cell | undefined): number | undefined {
  if (isBlank(cell)) return undefined;
  return checkVersion(/^\s*\d+\s*$/.test(String(cell)) ? Number(cell) : undefined, cell);
}

function pathsOf(one: Cell | undefined, list: Cell | undefined): Terms | undefined {
  if (list === undefined) return one === undefined ? undefined : categoryOf(textOf(one));
  const paths = categoriesOf(textOf(list));
  if (one === undefined) return paths;
  return readTerms('categories', [...(categoryOf(textOf(one)) ?? []), ...(paths ?? [])]);
}

/** Turns one table's rows into price changes. */
export class RowReader {
  /** Rows of a shop's export that are not prices, such as those of images. */
  skippedRows = 0;
  readonly #columns: Columns;
  readonly #defaults: ChangeDefaults;
  readonly #amounts: AmountReader;
  readonly #complete: CompleteRow | undefined;
  /** Undefined for a workbook, whose cells cannot shift. */
  readonly #width: number | undefined;
  readonly #table: Table;
  #paddedWidth: number | undefined;
  #sum = 0;

  constructor(table: Table, mapping: Mapping, defaults: ChangeDefaults, mark: DecimalMark) {
    const isExport = table.delimiter === ',' && table.headers.join() === EXPORT_COLUMNS.join();
    this.#columns = mapping.columns;
    this.#table = table;
    this.#defaults = defaults;
    this.#amounts = new AmountReader(mark, isExport);
    this.#complete = mapping.shop?.completer(mapping.keys, mapping.columns);
    this.#width = table.delimiter === undefined ? undefined : table.headers.length;
  }

  read({ first, cells: rows }: Rows): ChangeChunk {
    const chunk: ChangeChunk = { changes: [], rejected: [] };
    for (let at = 0; at < rows.length; at++) {
      const cells = rows[at];
      if (isBlank(cells[this.#columns.sku]) && cells.every(isBlank)) continue;
      try {
        this.#paddedWidth ??= paddedWidth(rows, this.#table);
        if (this.#width !== undefined) checkWidth(cells, this.#width, this.#paddedWidth);
        if (this.#complete === undefined || this.#complete(cells))
          chunk.changes.push(this.#change(cells, first + at));
        else this.skippedRows++;
      } catch (error) {
        chunk.rejected.push(rejection(error, first + at, ...this.#keyOf(cells)));
      }
    }
    return chunk;
  }

  #channel(cells: Cell[]): string {
    const cell = cellAt(cells, this.#columns.channel);
    const channel = (cell === undefined ? null : channelOf(textOf(cell))) ?? this.#defaults.channel;
    if (channel === undefined) throw new RowFault('channel is blank');
    return channel;
  }

  /** The price that a rejected row names, if it names one. */
  #keyOf(cells: Cell[]): [channel?: string, sku?: string] {
    const { channel: channelColumn, sku: skuColumn } = this.#columns;
    const isShifted =
      this.#width !== undefined && cells.length !== this.#width && cells.length !== this.#paddedWidth;
    // Any cell before the key may be the one that was split.
    if (isShifted && Math.max(channelColumn, skuColumn) > (channelColumn < 0 ? 0 : 1)) return [];
    try {
      const channel = this.#channel(cells);
      return [channel, readSku(skuOf(cells[this.#columns.sku] ?? ''), channel)];
    } catch (error) {
      if (error instanceof RowFault) return [];
      throw error;
    }
  }

  #change(cells: Cell[], row: number): PriceChange {
    const columns = this.#columns;
    const amounts = this.#amounts;
    const channel = this.#channel(cells);
    const sku = readSku(skuOf(cells[columns.sku]), channel);
    const flag = cellAt(cells, columns.deleted);
    const deleted = isBlank(flag) ? undefined : readFlag('deleted', flag ?? '');
    const currency = cellAt(cells, columns.baseCurrency);
    amounts.currency =
      (currency === undefined ? null : currencyOf(textOf(currency))) ?? this.#defaults.baseCurrency;
    const price = cellAt(cells, columns.basePrice);
    const basePrice = price === undefined || deleted ? undefined : amounts.read('basePrice', price, row);
    if (basePrice === this.#sum && basePrice > 0 && TOTAL.test(sku)) {
      throw new RowFault('the row is the total of those above it, not a price');
    }
    this.#sum += basePrice ?? 0;
    const cost = cellAt(cells, columns.cost);
    const brand = cellAt(cells, columns.brand);
    const tags = cellAt(cells, columns.tags);
    return {
      row,
      channel,
      sku,
      basePrice,
      cost: cost === undefined ? undefined : isBlank(cost) ? null : amounts.read('cost', cost, row),
      baseCurrency: amounts.currency,
      brand: brand === undefined ? undefined : brandOf(textOf(brand)),
      categories: pathsOf(cellAt(cells, columns.category), cellAt(cells, columns.categories)),
      tags: tags === undefined ? undefined : tagsOf(textOf(tags)),
      deleted,
      version: versionOf(cellAt(cells, columns.version)),
    };
  }
}
