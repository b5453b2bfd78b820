import type { FileOptions } from '../../schemas/price.js';
import type { RejectedRow } from '../catalog/types.js';
import { priceKey } from '../catalog/vbucket.js';
import { RepriceError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { isCurrency } from '../pricing/currency.js';
import { AMOUNT_DIGITS, AMOUNT_LIMIT } from '../pricing/decimal.js';
import { fold, foldCategory } from '../pricing/fold.js';
import { shown } from '../rulebook/fields.js';
import { detached, memoize } from './memoize.js';

/** Why one row is rejected. Not an Error: a file may hold millions, and none needs a stack trace. */
export class RowFault {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

/** What rows that name no channel or currency get. Both are already valid. */
export interface ChangeDefaults {
  channel?: string;
  baseCurrency?: string;
}

const UNITS_LIMIT = AMOUNT_LIMIT * 10 ** AMOUNT_DIGITS;
const ROUNDED_BARCODE = /^\d([.,]\d+)?E\+\d\d$/;
const PLUS = 43;

function checkCharacters(field: string, text: string): void {
  if (text.includes('\0') || !text.isWellFormed()) {
    throw new RowFault(`${field} ${shown(text)} has a NUL or half of a surrogate pair`);
  }
}

export const readChannel: (text: string) => string = memoize((text) => {
  const channel = fold(text);
  if (channel === '') throw new RowFault('channel is blank');
  if (channel.includes(':')) throw new RowFault(`channel ${shown(text)} has a ":"`);
  checkCharacters('channel', channel);
  return channel;
});

export function readSku(text: string, channel: string): string {
  const sku = text.trim();
  if (sku === '') throw new RowFault('sku is blank');
  checkCharacters('sku', sku);
  // A UTF-16 unit takes 3 bytes at most, so most keys need no counting.
  const mayBeLong = (channel.length + sku.length) * 3 + 2 > LIMITS.keyBytes;
  if (mayBeLong && Buffer.byteLength(priceKey(channel, sku)) > LIMITS.keyBytes) {
    throw new RowFault(`channel::sku is longer than ${LIMITS.keyBytes} bytes`);
  }
  if (sku.length > 4 && sku.charCodeAt(sku.length - 3) === PLUS && ROUNDED_BARCODE.test(sku)) {
    throw new RowFault(
      `sku ${shown(sku)} is a number that a spreadsheet has rounded: format the column as text`,
    );
  }
  return sku;
}

export const readCurrency: (text: string) => string = memoize((text) => {
  const code = text.trim().toUpperCase();
  if (!isCurrency(code))
    throw new RowFault(`baseCurrency ${shown(text)} is not an ISO 4217 code, such as EUR`);
  return code;
});

/** `amount` is what `written` was parsed to. */
export function checkAmount(field: string, amount: number | undefined, written: unknown): number {
  if (amount !== undefined && amount < UNITS_LIMIT) return amount;
  if (amount !== undefined) throw new RowFault(`${field} ${shown(written)} is not under 10^11`);
  const text = String(written).trim();
  if (text === '') throw new RowFault(`${field} is blank`);
  throw new RowFault(
    `${field} ${shown(written)} is ${/^\D*[-−(]\D*\d/.test(text) ? 'negative' : 'not a number'}`,
  );
}

export function checkVersion(version: unknown, written: unknown): number {
  if (typeof version === 'number' && Number.isSafeInteger(version) && version >= 0) return version;
  throw new RowFault(`version ${shown(written)} is not a whole number from 0 to 2^53 - 1`);
}

/** A brand, tag or category path, or null if it is blank. */
function readTerm(field: string, text: string): string | null {
  const term = text.trim();
  if (term.length > LIMITS.termLength) {
    throw new RowFault(`${field} ${shown(term)} is longer than ${LIMITS.termLength} characters`);
  }
  checkCharacters(field, term);
  return term === '' ? null : term;
}

export const readBrand: (text: string) => string | null = memoize((text) => readTerm('brand', text));

const readPath = memoize((text) => (foldCategory(text) === '' ? null : readTerm('category', text)));

/** Without blanks and repeats, or null if that leaves nothing. */
export function readTerms(field: 'categories' | 'tags', texts: readonly string[]): string[] | null {
  const terms: string[] = [];
  for (const text of texts) {
    const term = field === 'tags' ? readTerm('tag', text) : readPath(text);
    if (term === null || terms.includes(term)) continue;
    if (terms.push(term) > LIMITS.termsPerPrice) {
      throw new RowFault(`a price has at most ${LIMITS.termsPerPrice} ${field}`);
    }
  }
  return terms.length === 0 ? null : terms;
}

/** A row's fault as its rejection. Any other error is the whole file's, and goes on. */
export function rejection(error: unknown, row: number, channel?: string, sku?: string): RejectedRow {
  if (!(error instanceof RowFault)) throw error;
  const { reason } = error;
  return detached(sku === undefined ? { row, reason } : { row, reason, channel, sku });
}

export function defaultsOf({ channel, baseCurrency }: FileOptions): ChangeDefaults {
  try {
    return {
      channel: channel === undefined ? undefined : readChannel(channel),
      baseCurrency: baseCurrency === undefined ? undefined : readCurrency(baseCurrency),
    };
  } catch (error) {
    throw new RepriceError('invalid_request', `The option ${rejection(error, 0).reason}.`);
  }
}
