import { SCOPE_KEYS, type Scope, type ScopeKey } from '../../schemas/scope.js';
import { fold, foldCategory } from './fold.js';

const FEW_SKUS = 200;

export type Conditions = { [Key in ScopeKey]?: string[] };

/** A scope in the form that it is compared in: every value in a list, folded, and there once. */
export interface Selector extends Conditions {
  except?: Conditions;
}

export const COMPARED_FORM: Record<ScopeKey, (value: string) => string> = {
  channel: fold,
  brand: fold,
  category: foldCategory,
  tag: fold,
  sku: (value) => value.trim(),
};

/** The SKUs that the selectors are confined to, if each names some and they are few. */
export function fewSkusOf(selectors: readonly Selector[]): string[] | undefined {
  const isFew = selectors.every(({ sku }) => sku && sku.length * selectors.length <= FEW_SKUS);
  return isFew ? selectors.flatMap(({ sku = [] }) => sku) : undefined;
}

export function selectorOf(scope: Scope): Selector {
  const selector: Selector = conditionsOf(scope);
  if (scope.except) selector.except = conditionsOf(scope.except);
  return selector;
}

export function selectsByTerm({ brand, category, tag }: Conditions): boolean {
  return (brand ?? category ?? tag) !== undefined;
}

function conditionsOf(scope: Omit<Scope, 'except'>): Conditions {
  const conditions: Conditions = {};
  for (const key of SCOPE_KEYS) {
    const values = scope[key];
    if (values !== undefined) conditions[key] = [...new Set([values].flat().map(COMPARED_FORM[key]))];
  }
  return conditions;
}
