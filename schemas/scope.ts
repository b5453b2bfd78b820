import { type Static, Type } from '@sinclair/typebox';

export const SCOPE_KEYS = ['channel', 'brand', 'category', 'tag', 'sku'] as const;
export type ScopeKey = (typeof SCOPE_KEYS)[number];

const Values = Type.Optional(Type.Union([Type.String(), Type.Array(Type.String())]));

export const ScopeConditions = Type.Object(
  { channel: Values, brand: Values, category: Values, tag: Values, sku: Values },
  { additionalProperties: false },
);

export const Scope = Type.Object(
  { ...ScopeConditions.properties, except: Type.Optional(ScopeConditions) },
  {
    additionalProperties: false,
    description: 'All keys must match, and any value of a list may. `{}` is the whole catalogue.',
  },
);
export type Scope = Static<typeof Scope>;
