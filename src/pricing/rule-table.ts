import { byPrecedence, CURRENCY, EXCHANGE_RATE, NO_RULE, type Rule } from './rule.js';
import { selectsByTerm } from './selector.js';

/** The number of `NO_RULE` in every table. */
export const NONE: number = 0;

/**
 * A revision's rules as columns, for the inner loops. Rules are numbered from the last in precedence to
 * the first, so the higher number wins. A rule's number is also that of its scope.
 */
export class RuleTable {
  readonly rules: readonly Rule[];
  /** Whether a currency or a rate is set for less than whole channels. */
  readonly splitsMarkets: boolean;
  readonly role: Uint8Array;
  readonly variant: Uint8Array;
  readonly currency: Int32Array;
  readonly hash: Int32Array;
  readonly id: Float64Array;
  readonly priority: Float64Array;
  readonly factor: Float64Array;
  readonly denominator: Float64Array;
  readonly amount: Float64Array;
  /** Of a rounding. With none, every minor unit is allowed. */
  readonly step: Float64Array;
  readonly ending: Float64Array;

  constructor(compiled: readonly Rule[]) {
    this.rules = [NO_RULE, ...compiled.toSorted((a, b) => byPrecedence(b, a))];
    this.splitsMarkets = compiled.some(
      ({ role, selector }) =>
        (role === CURRENCY || role === EXCHANGE_RATE) &&
        (selectsByTerm(selector) || (selector.sku ?? selector.except) !== undefined),
    );
    const { length } = this.rules;
    this.role = new Uint8Array(length);
    this.variant = new Uint8Array(length);
    this.currency = new Int32Array(length);
    this.hash = new Int32Array(length);
    this.id = new Float64Array(length);
    this.priority = new Float64Array(length);
    this.factor = new Float64Array(length);
    this.denominator = new Float64Array(length);
    this.amount = new Float64Array(length);
    this.step = new Float64Array(length);
    this.ending = new Float64Array(length);
    this.rules.forEach((rule, at) => {
      this.role[at] = rule.role;
      this.variant[at] = rule.variant;
      this.currency[at] = rule.currency;
      this.hash[at] = rule.hash;
      this.id[at] = rule.id;
      this.priority[at] = rule.priority;
      this.factor[at] = rule.factor.value;
      this.denominator[at] = rule.factor.denominator;
      this.amount[at] = rule.amount;
      this.step[at] = rule.amount || 1;
      this.ending[at] = rule.ending;
    });
  }
}
