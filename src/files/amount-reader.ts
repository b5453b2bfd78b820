import { currencyNumber, minorDigits } from '../pricing/currency.js';
import { parseAmount } from '../pricing/decimal.js';
import { shown } from '../rulebook/fields.js';
import { currenciesOfSign } from './currency-signs.js';
import type { DecimalMark } from './decimal-mark.js';
import { checkAmount, RowFault } from './fields.js';
import { memoize } from './memoize.js';
import type { Cell } from './table.js';
import { parseWrittenNumber } from './written-number.js';

const POINT = 46;
const COMMA = 44;
const currenciesOf = memoize((sign) => currenciesOfSign(sign) ?? null);

/** Reads one file's cells as whole ten-thousandths. */
export class AmountReader {
  /** The currency of the row being read. Where it has none, a sign such as `€` supplies it. */
  currency: string | undefined;
  readonly #mark: DecimalMark;
  readonly #pointByDefault: boolean;

  constructor(mark: DecimalMark, pointByDefault: boolean) {
    this.#mark = mark;
    this.#pointByDefault = pointByDefault;
  }

  read(field: string, cell: Cell, row: number): number {
    if (typeof cell === 'number') return checkAmount(field, parseAmount(cell), cell);
    return checkAmount(field, this.#readPlain(cell, row) ?? this.#readWritten(field, cell, row), cell);
  }

  /** The fast path: digits, with one decimal mark at most, that cannot be a group of thousands. */
  #readPlain(text: string, row: number): number | undefined {
    let at = text.length - 1;
    while (at >= 0 && text.charCodeAt(at) !== POINT && text.charCodeAt(at) !== COMMA) at--;
    if (at < 0) return parseAmount(text);
    const mark = text.charCodeAt(at) === POINT ? '.' : ',';
    const { stated } = this.#mark;
    if (stated === undefined ? at === text.length - 4 : stated !== mark) return undefined;
    const amount = parseAmount(mark === '.' ? text : `${text.slice(0, at)}.${text.slice(at + 1)}`);
    if (amount !== undefined) this.#mark.saw(mark, text, row);
    return amount;
  }

  #readWritten(field: string, text: string, row: number): number | undefined {
    const number = parseWrittenNumber(text);
    if (number === undefined) return undefined;
    if (number.unit !== '') {
      const currencies = currenciesOf(number.unit);
      if (currencies === null) return undefined;
      if (this.currency === undefined && currencies.size === 1) [this.currency] = currencies;
      if (this.currency !== undefined && !currencies.has(this.currency)) {
        throw new RowFault(`${field} ${shown(text)} is not in the row's currency, ${this.currency}`);
      }
    }
    const hasThreeDecimals = this.currency !== undefined && minorDigits(currencyNumber(this.currency)) === 3;
    const plain = this.#mark.read(number, text, row, this.#pointByDefault || hasThreeDecimals);
    if (plain !== undefined) return parseAmount(plain);
    throw new RowFault(`${field} ${shown(text)} does not fit the option decimal, "${this.#mark.stated}"`);
  }
}
