import { Fragment, type VNode } from 'preact';
import type { Scope, ScopeKey } from '../../schemas/scope.js';
import { formatCount, labelOf } from '../format.js';

const SHOWN = 3;

export const KEY_LABELS: Record<ScopeKey, string> = {
  channel: 'Channels',
  brand: 'Brands',
  category: 'Categories',
  tag: 'Tags',
  sku: 'SKUs',
};
export const KEYS = Object.keys(KEY_LABELS) as ScopeKey[];

export function valuesOf(scope: Scope, key: ScopeKey): string[] {
  const values = scope[key] ?? [];
  return typeof values === 'string' ? [values] : values;
}

interface TextListProps {
  values: string[];
  limit?: number;
  separator?: string;
}

/** Each value is isolated, so that a right-to-left one cannot reorder its neighbours. */
export function TextList({ values, limit = SHOWN, separator = ', ' }: TextListProps): VNode {
  return (
    <>
      {values.slice(0, limit).map((value, index) => (
        <Fragment key={value}>
          {index > 0 && separator}
          <bdi>{value}</bdi>
        </Fragment>
      ))}
      {values.length > limit && ` and ${formatCount(values.length - limit)} more`}
    </>
  );
}

function conditions(scope: Scope, prefix: string): VNode[] {
  return KEYS.filter((key) => scope[key] !== undefined).map((key) => (
    <span class="chip" key={prefix + key}>
      <span>
        <small>
          {prefix}
          {labelOf(key)}{' '}
        </small>
        <TextList values={valuesOf(scope, key)} />
      </span>
    </span>
  ));
}

export function ScopeSummary({ scope }: { scope: Scope }): VNode {
  const included = conditions(scope, '');
  return (
    <span class="chips">
      {included.length > 0 ? included : <span class="muted">All prices</span>}
      {conditions(scope.except ?? {}, 'Except ')}
    </span>
  );
}
