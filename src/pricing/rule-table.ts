import { outranks, rankAtDepth } from './precedence.js';
import { NO_RULE, type Ranked, type Rule } from './rule.js';
import { depthOfMatch, scopeOfMatch } from './scopes/matches.js';

/** The match of `NO_RULE`, which is rule 0 of every table. */
export const NONE: number = 0;

/** A revision's rules as columns, for the inner loops. A rule's number is also that of its scope. */
export class RuleTable {
  readonly rules: readonly Rule[];
  readonly role: Uint8Array;
  readonly variant: Uint8Array;
  readonly currency: Int32Array;
  readonly hash: Int32Array;
  readonly id: Float64Array;
  readonly rank: Float64Array;
  readonly priority: Float64Array;
  readonly factor: Float64Array;
  readonly denominator: Float64Array;
  readonly amount: Float64Array;
  readonly ending: Float64Array;

  constructor(compiled: readonly Rule[]) {
    this.rules = [NO_RULE, ...compiled];
    const { length } = this.rules;
    this.role = new Uint8Array(length);
    this.variant = new Uint8Array(length);
    this.currency = new Int32Array(length);
    this.hash = new Int32Array(length);
    this.id = new Float64Array(length);
    this.rank = new Float64Array(length);
    this.priority = new Float64Array(length);
    this.factor = new Float64Array(length);
    this.denominator = new Float64Array(length);
    this.amount = new Float64Array(length);
    this.ending = new Float64Array(length);
    this.rules.forEach((rule, at) => {
      this.role[at] = rule.role;
      this.variant[at] = rule.variant;
      this.currency[at] = rule.currency;
      this.hash[at] = rule.hash;
      this.id[at] = rule.id;
      this.rank[at] = rule.rank;
      this.priority[at] = rule.priority;
      this.factor[at] = rule.factor.value;
      this.denominator[at] = rule.factor.denominator;
      this.amount[at] = rule.amount;
      this.ending[at] = rule.ending;
    });
  }

  ruleOf(match: number): Rule {
    return this.rules[scopeOfMatch(match)];
  }

  ranked(match: number): Ranked {
    return { rule: this.ruleOf(match), rank: this.rankOf(match) };
  }

  outranks(match: number, other: number): boolean {
    const { id } = this;
    return outranks(this.rankOf(match), id[scopeOfMatch(match)], this.rankOf(other), id[scopeOfMatch(other)]);
  }

  private rankOf(match: number): number {
    return rankAtDepth(this.rank[scopeOfMatch(match)], depthOfMatch(match));
  }
}
