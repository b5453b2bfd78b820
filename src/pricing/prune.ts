import { isLess } from './fraction.js';
import { AMOUNT_OFF, DISCOUNT, PERCENT_OFF, type Rule, STACKED_DISCOUNT } from './rule.js';
import type { Candidate } from './scopes/candidates.js';

/** Drops the candidates that can never win, because one that is sure to match beats them. */
export function withoutSureLosers(rules: readonly Rule[], candidates: Candidate[]): Candidate[] {
  const leaders = new Map<string, Rule>();
  return candidates
    .toSorted((a, b) => b.scope - a.scope)
    .filter(({ scope, test }) => {
      const rule = rules[scope];
      if (rule.role === STACKED_DISCOUNT) return true;
      const contest = rule.role === DISCOUNT ? `${rule.contest} ${rule.variant}` : rule.contest;
      const leader = leaders.get(contest);
      if (leader && !mayUndercut(rule, leader)) return false;
      if (!test.isCompound) leaders.set(contest, rule);
      return true;
    });
}

/** A discount that ranks lower still wins where it gives the lower price at the same priority. */
function mayUndercut(rule: Rule, leader: Rule): boolean {
  if (rule.role !== DISCOUNT || rule.priority < leader.priority) return false;
  if (rule.variant === PERCENT_OFF) return isLess(rule.factor.exact, leader.factor.exact);
  return rule.variant === AMOUNT_OFF ? rule.amount > leader.amount : rule.amount < leader.amount;
}
