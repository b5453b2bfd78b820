import type { Revision } from '../../schemas/revision.js';
import { SCOPE_KEYS, type ScopeKey } from '../../schemas/scope.js';
import { LIMITS } from '../limits.js';
import { type Selector, selectorOf } from '../pricing/selector.js';

/** A search server limits the clauses of a query. */
const MOST_SELECTORS = 100;
const NARROWEST_FIRST: readonly ScopeKey[] = ['sku', 'tag', 'brand', 'category', 'channel'];

/**
 * A few selectors that cover every price that a revision could move. They are exact unless the revision
 * has very many unlike scopes; then they cover more, which costs time and changes no price.
 */
export function selectorsOf({
  put,
  replaced,
  scope,
}: Pick<Revision, 'put' | 'replaced' | 'scope'>): Selector[] {
  const scopes = [...put, ...replaced].map((setting) => setting.scope).concat(scope ?? []);
  let selectors = merged(scopes.map(selectorOf));
  if (selectors.length > MOST_SELECTORS) selectors = merged(selectors.map((one) => reducedTo(one, true)));
  if (selectors.length > MOST_SELECTORS) selectors = merged(selectors.map((one) => reducedTo(one, false)));
  const isTooLong = (selector: Selector): boolean =>
    SCOPE_KEYS.some((key) => (selector[key]?.length ?? 0) > LIMITS.scopeValues);
  const isEverything = (selector: Selector): boolean => Object.keys(selector).length === 0;
  return selectors.some((selector) => isEverything(selector) || isTooLong(selector)) ? [{}] : selectors;
}

function narrowestKey(selector: Selector): ScopeKey | undefined {
  return NARROWEST_FIRST.find((key) => selector[key] !== undefined);
}

/** Joins the selectors that differ only in the values of their narrowest key. */
function merged(selectors: readonly Selector[]): Selector[] {
  const groups = new Map<string, { selector: Selector; key?: ScopeKey; values: Set<string> }>();
  for (const selector of selectors) {
    const key = narrowestKey(selector);
    const shape = JSON.stringify(key ? { ...selector, [key]: null } : selector);
    const group = groups.get(shape) ?? { selector, key, values: new Set<string>() };
    groups.set(shape, group);
    for (const value of (key && selector[key]) ?? []) group.values.add(value);
  }
  return [...groups.values()].map(({ selector, key, values }) =>
    key ? { ...selector, [key]: [...values] } : selector,
  );
}

function reducedTo(selector: Selector, keepChannel: boolean): Selector {
  const key = narrowestKey(selector);
  return {
    ...(keepChannel && selector.channel && { channel: selector.channel }),
    ...(key && { [key]: selector[key] }),
  };
}
