import type { estypes } from '@elastic/elasticsearch';
import { SCOPE_KEYS } from '../../../../schemas/scope.js';
import { slices } from '../../../collections.js';
import type { Conditions, Selector } from '../../../pricing/selector.js';
import { runsOf } from '../batches.js';
import type { Kind } from './documents.js';

export type Query = estypes.QueryDslQueryContainer;

/** The servers' default `index.max_terms_count`. */
const TERMS_PER_CLAUSE = 65_536;
/** The servers allow 1,024 clauses or more, and may join a query with an aggregation's filter. */
const CLAUSES_PER_QUERY = 400;

export interface Selection {
  kind: Kind;
  /** A price is selected if it matches any of these, each of which fits in a request. */
  queries: Query[];
}

export function selectionOf(selectors: readonly Selector[]): Selection {
  const everything = selectors.find((selector) => clauseCount(selector) === 0);
  const needed = everything ? [everything] : selectors;
  const kind = needed.every(namesOnlyChannels) ? 'block' : 'price';
  const queries = [...runsOf(needed, CLAUSES_PER_QUERY, (selector) => 1 + clauseCount(selector))].map((run) =>
    allOf([{ term: { kind } }, anyOf(run.map(matching))]),
  );
  return { kind, queries };
}

export function allOf(queries: Query[]): Query {
  return { bool: { filter: queries } };
}

function anyOf(queries: Query[]): Query {
  if (queries.length === 0) return { match_none: {} };
  return queries.length === 1 ? queries[0] : { bool: { should: queries, minimum_should_match: 1 } };
}

function matching(selector: Selector): Query {
  return { bool: { filter: conditionQueries(selector), must_not: conditionQueries(selector.except) } };
}

function conditionQueries(conditions: Conditions = {}): Query[] {
  return SCOPE_KEYS.flatMap((key) => {
    const values = conditions[key];
    if (!values) return [];
    return anyOf(slices(values, TERMS_PER_CLAUSE).map((run) => ({ terms: { [key]: run } })));
  });
}

function clauseCount(selector: Selector): number {
  const lists = SCOPE_KEYS.flatMap((key) => [selector[key], selector.except?.[key]]).filter((list) => !!list);
  return lists.reduce((count, list) => count + Math.max(1, Math.ceil(list.length / TERMS_PER_CLAUSE)), 0);
}

function namesOnlyChannels(selector: Selector): boolean {
  return SCOPE_KEYS.every((key) => key === 'channel' || !(selector[key] || selector.except?.[key]));
}
