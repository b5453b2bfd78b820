import type { PreviewWarning } from '../../schemas/preview.js';
import type { Setting } from '../../schemas/setting.js';
import { describeEffect } from '../pricing/describe.js';
import type { Conversion } from '../pricing/rates.js';
import { DISCOUNT, EXCHANGE_RATE, Rule, STACKED_DISCOUNT } from '../pricing/rule.js';
import type { RuleTable } from '../pricing/rule-table.js';
import type { Slice } from '../pricing/slice.js';
import type { Comparison } from './comparison.js';

const MOST_WARNINGS = 1000;

/** Notes which of some settings win for at least one price. */
export class Wins {
  readonly #table: RuleTable;
  readonly #roles: Set<number>;
  readonly #hasWon: Uint8Array;
  readonly #usedRates: Set<Rule> = new Set();

  constructor(table: RuleTable, settings: readonly Setting[]) {
    this.#table = table;
    this.#roles = new Set(settings.map((setting) => Rule.of(setting).role));
    this.#hasWon = new Uint8Array(table.rules.length);
  }

  add(slice: Slice): void {
    const hasWon = this.#hasWon;
    for (const role of this.#roles) {
      if (role === EXCHANGE_RATE) this.#addRates(slice);
      else if (role === STACKED_DISCOUNT) this.#addStacked(slice);
      else {
        const winners = slice.winnersOf(role);
        for (let row = 0; row < slice.rows; row++) hasWon[winners[row]] = 1;
      }
    }
  }

  winners(): Set<Setting | undefined> {
    const rules = this.#table.rules.filter((_, at) => this.#hasWon[at] === 1);
    return new Set([...rules, ...this.#usedRates].map(({ setting }) => setting));
  }

  #addRates(slice: Slice): void {
    let last: Conversion | undefined;
    for (let row = 0; row < slice.rows; row++) {
      const { conversion } = slice.marketOf(row);
      if (conversion === last) continue;
      last = conversion;
      for (const { rule } of last?.legs ?? []) this.#usedRates.add(rule);
    }
  }

  #addStacked({ isOpen, discountMatches: { rows, values, length } }: Slice): void {
    for (let at = 0; at < length; at++) {
      const rule = values[at];
      if (this.#table.role[rule] !== DISCOUNT && isOpen[rows[at]] === 1) this.#hasWon[rule] = 1;
    }
  }
}

/** `positions` are the settings to warn of, each with its position in the request. */
export function warningsOf(
  positions: ReadonlyMap<Setting, number>,
  comparison: Comparison,
  wins: Wins,
): PreviewWarning[] {
  const unmatched = new Set(comparison.unmatched);
  const winners = wins.winners();
  const warnings: PreviewWarning[] = [];
  for (const [setting, index] of positions) {
    if (warnings.length === MOST_WARNINGS) break;
    const name = `Setting ${index + 1} (${setting.name ?? describeEffect(setting)})`;
    if (unmatched.has(setting)) {
      warnings.push({ code: 'matches_nothing', index, message: `${name} matches no price.` });
    } else if (!comparison.sampled && !winners.has(setting)) {
      // A sample cannot show that a setting wins nowhere.
      const cause = 'other settings come first, or its prices are in other currencies';
      warnings.push({ code: 'never_wins', index, message: `${name} never wins: ${cause}.` });
    }
  }
  return warnings;
}
