import { Price, PriceChangeInput } from '../../schemas/price.js';
import type { PriceChange, RejectedRow } from '../catalog/types.js';
import { parseAmount } from '../pricing/decimal.js';
import { shown } from '../rulebook/fields.js';
import {
  type ChangeDefaults,
  checkAmount,
  checkVersion,
  RowFault,
  readBrand,
  readChannel,
  readCurrency,
  readSku,
  readTerms,
  rejection,
} from './fields.js';

type Fields = Record<string, unknown>;

const INPUT_FIELDS = new Set(Object.keys(PriceChangeInput.properties));
const PRICE_FIELDS = new Set(Object.keys(Price.properties));

export function isRejected(result: PriceChange | RejectedRow): result is RejectedRow {
  return 'reason' in result;
}

/** Checks one parsed JSON value as a price change. */
export function changeFromJson(
  value: unknown,
  row: number,
  defaults: ChangeDefaults = {},
): PriceChange | RejectedRow {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    return { row, reason: `a price change is an object, not ${shown(value)}` };
  }
  const fields = value as Fields;
  let channel: string | undefined;
  let sku: string | undefined;
  try {
    channel = readChannel(text('channel', fields.channel ?? defaults.channel));
    sku = readSku(text('sku', Number.isSafeInteger(fields.sku) ? String(fields.sku) : fields.sku), channel);
    checkFieldNames(fields);
    const { basePrice, cost, baseCurrency, brand, deleted, version } = fields;
    if (deleted !== undefined && typeof deleted !== 'boolean') {
      throw new RowFault(`deleted is true or false, not ${shown(deleted)}`);
    }
    return {
      row,
      channel,
      sku,
      basePrice: basePrice === undefined ? undefined : amount('basePrice', basePrice),
      cost: cost === undefined || cost === null ? cost : amount('cost', cost),
      baseCurrency:
        baseCurrency === undefined ? defaults.baseCurrency : readCurrency(text('baseCurrency', baseCurrency)),
      brand: brand === undefined || brand === null ? brand : readBrand(text('brand', brand)),
      categories: terms('categories', fields.categories),
      tags: terms('tags', fields.tags),
      deleted,
      version: version === undefined || version === null ? undefined : checkVersion(version, version),
    };
  } catch (error) {
    return rejection(error, row, channel, sku);
  }
}

/** Calculated fields are passed over only in a whole price: alone, `price` is a mistake for `basePrice`. */
function checkFieldNames(fields: Fields): void {
  for (const name in fields) {
    if (INPUT_FIELDS.has(name)) continue;
    if (!PRICE_FIELDS.has(name)) {
      throw new RowFault(`unknown field ${shown(name)}: the fields are ${[...INPUT_FIELDS].join(', ')}`);
    }
    if (fields.deleted !== true && (fields.basePrice === undefined || fields.baseCurrency === undefined)) {
      throw new RowFault(`${name} is calculated and cannot be set: send basePrice and baseCurrency`);
    }
  }
}

function text(field: string, value: unknown): string {
  if (typeof value === 'string') return value;
  throw new RowFault(value === undefined ? `${field} is missing` : `${field} is text, not ${shown(value)}`);
}

function amount(field: string, value: unknown): number {
  if (typeof value === 'number') return checkAmount(field, parseAmount(value), value);
  if (typeof value === 'string') return checkAmount(field, parseAmount(value.trim()), value);
  throw new RowFault(`${field} is a number, not ${shown(value)}`);
}

function terms(field: 'categories' | 'tags', value: unknown): string[] | null | undefined {
  if (value === undefined || value === null) return value;
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return readTerms(field, value);
  throw new RowFault(`${field} is a list of texts, such as ["a", "b"]`);
}
