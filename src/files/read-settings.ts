import type { SettingsFileOptions } from '../../schemas/price.js';
import { SCOPE_KEYS } from '../../schemas/scope.js';
import { SettingDraft } from '../../schemas/setting.js';
import { RepriceError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { shown } from '../rulebook/fields.js';
import { parseSetting } from '../rulebook/parse-setting.js';
import { limited } from './bytes.js';
import { splitList, unguarded } from './csv-cells.js';
import { csvTable } from './csv-table.js';
import { currenciesOfSign } from './currency-signs.js';
import { DecimalMark } from './decimal-mark.js';
import { RowFault } from './fields.js';
import { readJsonArray } from './json-values.js';
import { openFile } from './open-file.js';
import { type Cell, checkWidth, headerKey, isBlank, paddedWidth, readFlag, textOf } from './table.js';
import { parseWrittenNumber } from './written-number.js';

interface Column {
  name: string;
  part: 'setting' | 'scope' | 'except';
}

interface Row {
  row: number;
  cells: Cell[];
}

const FIELDS = [...new Set(SettingDraft.anyOf.flatMap(({ properties }) => Object.keys(properties)))].filter(
  (name) => name !== 'scope',
);
const COLUMNS = new Map<string, Column>([
  ...FIELDS.map((name): [string, Column] => [headerKey(name), { name, part: 'setting' }]),
  ...SCOPE_KEYS.flatMap((name): [string, Column][] => [
    [name, { name, part: 'scope' }],
    [`scope${name}`, { name, part: 'scope' }],
    [`except${name}`, { name, part: 'except' }],
    [`scopeexcept${name}`, { name, part: 'except' }],
  ]),
]);
const TYPES = new Map(
  SettingDraft.anyOf.map(({ properties }) => [headerKey(properties.type.const), properties.type.const]),
);
const DECIMALS = new Set(['percent', 'rate', 'amount', 'salePrice', 'step', 'ending']);
const MINUS = /^\s*[-−]/;
const EVERYTHING = '*';

/** An unknown column is refused: a misspelt scope key would widen every setting in the file. */
function columnsOf(headers: string[]): Column[] {
  const seen = new Set<string>();
  return headers.map((header) => {
    const column = COLUMNS.get(headerKey(header));
    if (column === undefined) {
      const known = `${[...FIELDS, ...SCOPE_KEYS].join(', ')}, and the last five after "except"`;
      throw new RepriceError('invalid_file', `Unknown column ${shown(header)}. The columns are ${known}.`);
    }
    const key = `${column.part}.${column.name}`;
    if (seen.has(key)) throw new RepriceError('invalid_file', `Several columns stand for ${shown(header)}.`);
    seen.add(key);
    return column;
  });
}

function decimalOf(name: string, text: string, currency: string, row: number, mark: DecimalMark): string {
  const number = parseWrittenNumber(text.replace(MINUS, ''));
  if (number === undefined) throw new RowFault(`${name} ${shown(text)} is not a number`);
  const { unit } = number;
  if (unit !== '' && !(name === 'percent' ? unit === '%' : currenciesOfSign(unit)?.has(currency))) {
    throw new RowFault(`${name} ${shown(text)} has a unit that does not fit the row`);
  }
  const plain = mark.read(number, text, row, name === 'percent');
  if (plain === undefined) throw new RowFault(`${name} ${shown(text)} does not fit the option decimal`);
  return MINUS.test(text) ? `-${plain}` : plain;
}

function settingOf({ row, cells }: Row, columns: Column[], mark: DecimalMark): unknown {
  const parts: Record<Column['part'], Record<string, unknown>> = { setting: {}, scope: {}, except: {} };
  const { setting, scope, except } = parts;
  const texts = cells.map((cell) => textOf(cell).trim());
  const currency = texts[columns.findIndex(({ name }) => name === 'currency')]?.toUpperCase();
  columns.forEach(({ name, part }, at) => {
    if (texts[at] === '' || (part === 'scope' && texts[at] === EVERYTHING)) return;
    const text = unguarded(texts[at]);
    if (part !== 'setting') {
      const values = splitList(text).map((value) => value.trim());
      parts[part][name] = values.length === 1 ? values[0] : values;
    } else if (DECIMALS.has(name)) setting[name] = decimalOf(name, text, currency, row, mark);
    else if (name === 'final' || name === 'stack') setting[name] = readFlag(name, text) || undefined;
    else if (name === 'priority') setting[name] = /^-?\d+$/.test(text) ? Number(text) : text;
    else if (name === 'type') setting[name] = TYPES.get(headerKey(text)) ?? text;
    else setting[name] = name === 'mode' ? text.toLowerCase() : text;
  });
  const scopeTexts = texts.filter((_, at) => columns[at]?.part === 'scope');
  if (scopeTexts.length > 0 && scopeTexts.every(isBlank)) {
    throw new RowFault(`the scope is blank: put ${EVERYTHING} in a scope column to mean the whole catalogue`);
  }
  const fields = Object.entries(setting).filter(([, value]) => value !== undefined);
  return {
    ...Object.fromEntries(fields),
    scope: Object.keys(except).length > 0 ? { ...scope, except } : scope,
  };
}

async function settingsOfCsv(text: AsyncIterable<string>, mark: DecimalMark): Promise<SettingDraft[]> {
  const isHeader = (cells: string[]): boolean => cells.some((cell) => headerKey(cell) === 'type');
  const table = await csvTable(text, isHeader);
  if (!isHeader(table.headers)) throw new RepriceError('invalid_file', 'No column is named "type".');
  const columns = columnsOf(table.headers);
  const rows: Row[] = [];
  for await (const { first, cells } of table.rows) {
    cells.forEach((row, at) => {
      if (!row.every(isBlank)) rows.push({ row: first + at, cells: row });
    });
    checkCount(rows.length);
  }
  const decimals = columns.flatMap(({ name }, at) => (DECIMALS.has(name) ? [at] : []));
  for (const { row, cells } of rows) mark.lookAhead({ first: row, cells: [cells] }, decimals);
  const padded = paddedWidth(
    rows.map(({ cells }) => cells),
    table,
  );
  const settings = rows.map((row) => {
    try {
      checkWidth(row.cells, columns.length, padded);
      return parseSetting(settingOf(row, columns, mark));
    } catch (cause) {
      if (!(cause instanceof RowFault || cause instanceof RepriceError)) throw cause;
      const reason = cause instanceof RowFault ? cause.reason : cause.message;
      throw new RepriceError('invalid_file', `Row ${row.row}: ${reason}`);
    }
  });
  mark.finish();
  return settings;
}

function checkCount(settings: number): void {
  if (settings <= LIMITS.settings) return;
  throw new RepriceError('limit_exceeded', `The file has more than ${LIMITS.settings} settings.`);
}

/** Valid settings from CSV or a JSON array. They make one revision, so one bad row refuses them all. */
export async function readSettings(
  body: AsyncIterable<Buffer>,
  contentType: string,
  options: SettingsFileOptions = {},
): Promise<SettingDraft[]> {
  const mark = new DecimalMark(options.decimal);
  const file = await openFile(body, contentType, options.encoding);
  if (file.format === 'csv') return settingsOfCsv(limited(file.text, LIMITS.bodyBytes, 'The file'), mark);
  // A workbook stores 20% as 0.2, which would be read as a fifth of a percent.
  if (file.format !== 'json') {
    throw new RepriceError('unsupported_media_type', 'Settings are read from CSV or from a JSON array.');
  }
  const values = await readJsonArray(file.text);
  checkCount(values.length);
  return values.map((value, at) => parseSetting(value, `[${at}]`));
}
