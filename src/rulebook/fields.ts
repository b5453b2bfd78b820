import { RepriceError } from '../errors.js';
import { currencyNumber, isCurrency, minorDigits } from '../pricing/currency.js';
import { plainDecimal } from '../pricing/decimal.js';

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)$/;
/** Enough for any double's shortest form at the sizes that rates take, and small enough to calculate with. */
const MAX_DECIMALS = 30;
const MAX_DECIMAL_LENGTH = 60;
const SHOWN_LENGTH = 60;

export interface Range {
  allows(value: number): boolean;
  /** Completes "must be ...". */
  text: string;
}

/** A value as a message quotes it. */
export function shown(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object' && value !== null) return 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > SHOWN_LENGTH ? `${value.slice(0, SHOWN_LENGTH)}…` : value);
}

export function refuse(message: string): never {
  throw new RepriceError('invalid_request', message);
}

/** Reads one JSON object's fields. Every refusal names the field by its whole path. */
export class Fields {
  readonly values: Record<string, unknown>;

  /** `where` is the object's path in the request, a label such as `Setting 3`, or empty at the top. */
  constructor(
    input: unknown,
    private readonly where: string,
    noun: string,
  ) {
    if (typeof input !== 'object' || input === null || Array.isArray(input)) {
      refuse(`${where || noun} must be an object, not ${shown(input)}`);
    }
    this.values = input as Record<string, unknown>;
  }

  path(field: string): string {
    if (this.where === '') return field;
    return `${this.where}${/ \d+$/.test(this.where) ? ': ' : '.'}${field}`;
  }

  has(field: string): boolean {
    return this.values[field] !== undefined;
  }

  /** Refuses a field that is missing or is not what `expected` describes. */
  refuse(field: string, expected: string): never {
    if (!this.has(field)) refuse(`${this.path(field)} is required: ${expected}`);
    refuse(`${this.path(field)} must be ${expected}, not ${shown(this.values[field])}`);
  }

  allowOnly(known: readonly string[], noun: string): void {
    for (const field in this.values) {
      if (known.includes(field)) continue;
      refuse(`${this.path(field.slice(0, SHOWN_LENGTH))} is not ${noun}. Valid: ${known.join(', ')}`);
    }
  }

  oneOf<Choice extends string>(field: string, choices: readonly Choice[]): Choice {
    const choice = choices.find((candidate) => candidate === this.values[field]);
    return choice ?? this.refuse(field, `one of ${choices.join(', ')}`);
  }

  boolean(field: string): boolean {
    const value = this.values[field];
    return typeof value === 'boolean' ? value : this.refuse(field, 'true or false');
  }

  integer(field: string, range: Range): number {
    const value = this.values[field];
    if (typeof value === 'number' && Number.isSafeInteger(value) && range.allows(value)) return value;
    this.refuse(field, `a whole number ${range.text}`);
  }

  text(field: string, maxLength: number): string {
    const value = this.values[field];
    if (typeof value === 'string' && value.length <= maxLength) return value;
    this.refuse(field, `text of at most ${maxLength} characters`);
  }

  currency(field: string): string {
    const value = this.values[field];
    const code = typeof value === 'string' ? value.trim().toUpperCase() : '';
    return isCurrency(code) ? code : this.refuse(field, 'a known ISO 4217 currency code such as EUR');
  }

  /** A decimal in the range, as text with its decimals as typed. */
  decimal(field: string, range: Range): string {
    const value = this.values[field];
    const typed = typeof value === 'number' ? plainDecimal(value) : value;
    if (typeof typed !== 'string' || typed.length > MAX_DECIMAL_LENGTH || !DECIMAL.test(typed.trim())) {
      this.refuse(field, `a decimal number (such as 12.5), ${range.text}`);
    }
    const text = tidy(typed.trim());
    if (decimalsOf(text) > MAX_DECIMALS) this.refuse(field, `a number of at most ${MAX_DECIMALS} decimals`);
    return range.allows(comparable(text)) ? text : this.refuse(field, range.text);
  }

  /** A decimal that is a whole number of the currency's minor units. */
  money(field: string, range: Range, currency: string): string {
    const text = this.decimal(field, range);
    const digits = minorDigits(currencyNumber(currency));
    if (decimalsOf(text) <= digits) return text;
    this.refuse(field, `whole minor units of ${currency} (${digits} decimals)`);
  }
}

/** `+05.` as `5`, `.5` as `0.5` and `-0` as `0`. */
function tidy(text: string): string {
  const unsigned = text.replace(/^[+-]?0*|\.$/g, '');
  const digits = unsigned === '' || unsigned.startsWith('.') ? `0${unsigned}` : unsigned;
  return Number(text) < 0 ? `-${digits}` : digits;
}

/** The decimals that count: trailing zeros do not. */
export function decimalsOf(text: string): number {
  const point = text.indexOf('.');
  return point < 0 ? 0 : text.replace(/0+$/, '').length - point - 1;
}

/** A double on the same side of every whole number as the decimal, which `Number` may round onto one. */
function comparable(text: string): number {
  const fraction = decimalsOf(text) === 0 ? 0 : 0.5;
  return Number.parseInt(text, 10) + (text.startsWith('-') ? -fraction : fraction);
}
