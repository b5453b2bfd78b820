import { RepriceError } from '../errors.js';
import { shown } from '../rulebook/fields.js';
import type { Rows } from './table.js';
import { type Mark, parseWrittenNumber, type WrittenNumber } from './written-number.js';

interface Example {
  text: string;
  row: number;
}

const MARKS = new Map<string, Mark>([
  ['.', '.'],
  ['point', '.'],
  [',', ','],
  ['comma', ','],
]);
const ADVICE = 'Set the option decimal to "point" or "comma".';

function cite({ text, row }: Example): string {
  return `${shown(text)} in row ${row}`;
}

/**
 * One file's decimal mark. Most numbers can be read in only one way, and those show how to read the
 * likes of `1.234`. The evidence may come later in the file, so `finish` has the last word.
 */
export class DecimalMark {
  /** From the `decimal` option. */
  readonly stated: Mark | undefined;
  #point: Example | undefined;
  #comma: Example | undefined;
  /** The first ambiguous number that was read with each mark. */
  readonly #assumed = new Map<Mark, Example>();
  /** The first ambiguous number that has nothing but the rest of the file to go by. */
  #unsupported: Example | undefined;

  constructor(option: string | undefined) {
    this.stated = option === undefined ? undefined : MARKS.get(option.toLowerCase());
    if (option !== undefined && this.stated === undefined) {
      throw new RepriceError('invalid_request', `${shown(option)} is not a decimal mark. ${ADVICE}`);
    }
  }

  get known(): Mark | undefined {
    return this.stated ?? (this.#point ? '.' : this.#comma ? ',' : undefined);
  }

  /** Notes a number that can only have this mark. */
  saw(mark: Mark, text: string, row: number): void {
    if (mark === '.') this.#point ??= { text, row };
    else this.#comma ??= { text, row };
  }

  /** Looks through these columns until a number shows the mark. True if an ambiguous one came first. */
  lookAhead({ first, cells }: Rows, columns: number[]): boolean {
    let isAmbiguous = false;
    for (let at = 0; at < cells.length && this.known === undefined; at++) {
      for (const column of columns) {
        const cell = cells[at][column];
        const number = typeof cell === 'string' && /[.,]/.test(cell) ? parseWrittenNumber(cell) : undefined;
        if (number !== undefined && this.#learn(number, String(cell), first + at)) isAmbiguous = true;
      }
    }
    return isAmbiguous;
  }

  /** Notes what a number shows about the file, and tells whether it is ambiguous. */
  #learn(number: WrittenNumber, text: string, row: number): boolean {
    if (number[','] === undefined) this.saw('.', text, row);
    else if (number['.'] === undefined) this.saw(',', text, row);
    else return number['.'] !== number[','];
    return false;
  }

  /**
   * The number as a plain decimal, or undefined if it goes against the stated mark. `pointByDefault`
   * says that its point is a decimal point unless the file shows otherwise.
   */
  read(number: WrittenNumber, text: string, row: number, pointByDefault: boolean): string | undefined {
    if (this.stated !== undefined) return number[this.stated];
    if (!this.#learn(number, text, row)) return number['.'] ?? number[','];
    const written = text.includes(',') ? ',' : '.';
    const mark = this.known ?? written;
    if (!this.#assumed.has(mark)) this.#assumed.set(mark, { text, row });
    if (!pointByDefault || written === ',') this.#unsupported ??= { text, row };
    return number[mark];
  }

  /** Throws unless the whole file bears out how its ambiguous numbers were read. */
  finish(): void {
    for (const [mark, assumed] of this.#assumed) {
      const against = mark === '.' ? this.#comma : this.#point;
      if (against === undefined) continue;
      const support = mark === '.' ? this.#point : this.#comma;
      const cause = support
        ? `the file has both ${cite(support)} and ${cite(against)}`
        : `the first number that shows the decimal mark, ${cite(against)}, comes too long after it`;
      throw new RepriceError('invalid_file', `${cite(assumed)} is ambiguous: ${cause}. ${ADVICE}`);
    }
    if (this.#unsupported !== undefined && this.known === undefined) {
      const cause = 'no number in the file shows whether its mark is for decimals or for thousands';
      throw new RepriceError('invalid_file', `${cite(this.#unsupported)} is ambiguous: ${cause}. ${ADVICE}`);
    }
  }
}
