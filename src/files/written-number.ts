import { plainDecimal } from '../pricing/decimal.js';

export type Mark = '.' | ',';

/** A number as a person wrote it: as a plain decimal under each decimal mark that it can have. */
export interface WrittenNumber {
  '.': string | undefined;
  ',': string | undefined;
  /** What stands before or after it, such as `€` or `%`. */
  unit: string;
}

const INVISIBLE = /\p{Cf}/gu;
const FULL_WIDTH = /[\uff01-\uff5e]/g;
const MAX_LENGTH = 100;
/** A unit may end in a point (`Fr. 5`, `Rs.5`), but a sign's point starts the number (`$.50`). */
const PARTS = /^((?:\p{L}+\.|[^\d.,\s+-]*))\s*\+?([\d.,](?:[\d.,'’\s]*[\d.,])?)(e[+-]?\d{1,2})?\s*(\D*)$/iu;
/** `12,-` and `12.–` are whole amounts. */
const DASH_FOR_ZEROS = /(?<=\d)[.,][-–—]{1,2}/;
/** Groups of three, or the Indian way: 12,34,567. */
const WHOLE_PART = /^(?:\d*|[1-9]\d{0,2}(\D)\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})$/;

function readWith(mark: Mark, digits: string, exponent: string | undefined): string | undefined {
  const [whole, fraction = '', ...more] = digits.split(mark);
  if (more.length > 0 || /\D/.test(fraction) || whole + fraction === '') return undefined;
  if (!WHOLE_PART.test(whole) || (exponent !== undefined && /\D/.test(whole))) return undefined;
  const plain = (whole.replace(/\D/g, '') || '0') + (fraction === '' ? '' : `.${fraction}`);
  return exponent === undefined ? plain : plainDecimal(Number(plain + exponent));
}

/** Undefined unless the text is a number of at least 0. */
export function parseWrittenNumber(text: string): WrittenNumber | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const cleaned = text
    .replace(INVISIBLE, '')
    .replace(FULL_WIDTH, (character) => character.normalize('NFKC'))
    .replace(DASH_FOR_ZEROS, '')
    .replace(/\s/g, ' ')
    .trim();
  const [, before, digits, exponent, after] = PARTS.exec(cleaned) ?? [];
  if (digits === undefined || (before !== '' && after !== '')) return undefined;
  const point = readWith('.', digits, exponent);
  const comma = readWith(',', digits, exponent);
  return (point ?? comma) === undefined ? undefined : { '.': point, ',': comma, unit: before + after };
}
