import type { Command } from 'commander';
import type { Scope, ScopeKey } from '../schemas/scope.js';
import { RepriceError } from '../src/errors.js';
import { repeatable } from './options.js';

// Not taken from schemas/, which would load TypeBox at every start-up.
const MEANINGS: Record<ScopeKey, string> = {
  channel: 'in this channel',
  brand: 'of this brand',
  category: 'in or under this category',
  tag: 'with this tag',
  sku: 'with this SKU',
};
const KEYS = Object.keys(MEANINGS) as ScopeKey[];

export type Filter = Partial<Record<ScopeKey, string[]>>;
export type ScopeOptions = Filter & { all?: boolean } & {
  [Key in ScopeKey as `except${Capitalize<Key>}`]?: string[];
};

/** `--channel`, `--brand` and so on, for a call that filters by the scope keys. */
export function withFilterOptions(command: Command): Command {
  for (const key of KEYS)
    command.option(`--${key} <value>`, `prices ${MEANINGS[key]} (repeatable)`, repeatable);
  return command;
}

/** The filter flags, their `--except-*` twins and `--all`. */
export function withScopeOptions(command: Command): Command {
  withFilterOptions(command).option('--all', 'the whole catalogue');
  for (const key of KEYS) {
    command.option(`--except-${key} <value>`, `leave out prices ${MEANINGS[key]} (repeatable)`, repeatable);
  }
  return command;
}

function conditions(valuesOf: (key: ScopeKey) => string[] | undefined): Filter {
  return Object.fromEntries(KEYS.map((key) => [key, valuesOf(key)]).filter(([, values]) => values));
}

export function filterOf(options: Filter): Filter {
  return conditions((key) => options[key]);
}

/** The scope that the flags give, or undefined where there are none. */
export function scopeOf(options: ScopeOptions): Scope | undefined {
  const filter = filterOf(options);
  const except = conditions((key) => options[`except${capitalize(key)}`]);
  const isNarrowed = Object.keys(filter).length > 0;
  const hasExceptions = Object.keys(except).length > 0;
  if (options.all && isNarrowed) {
    throw new RepriceError('invalid_request', `--all cannot be combined with --${Object.keys(filter)[0]}`);
  }
  if (options.all || isNarrowed) return hasExceptions ? { ...filter, except } : filter;
  if (hasExceptions) throw missingScope();
  return undefined;
}

/** A forgotten flag must not widen a change to the whole catalogue. */
export function requiredScopeOf(options: ScopeOptions): Scope {
  const scope = scopeOf(options);
  if (!scope) throw missingScope();
  return scope;
}

function missingScope(): RepriceError {
  const flags = KEYS.map((key) => `--${key}`).join(', ');
  return new RepriceError('invalid_request', `Give a scope: ${flags}, or --all for the whole catalogue`);
}

function capitalize(key: ScopeKey): Capitalize<ScopeKey> {
  return (key.charAt(0).toUpperCase() + key.slice(1)) as Capitalize<ScopeKey>;
}

/** One short line, such as `brand=Acme channel=de,fr except tag=new`. */
export function describeScope(scope: Scope): string {
  const parts = KEYS.flatMap((key) => {
    const values = [scope[key] ?? []].flat();
    const rest = values.length > 3 ? ` and ${values.length - 3} more` : '';
    return values.length > 0 ? `${key}=${values.slice(0, 3).join(',')}${rest}` : [];
  });
  return `${parts.join(' ') || 'all'}${scope.except ? ` except ${describeScope(scope.except)}` : ''}`;
}
