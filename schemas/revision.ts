import { type Static, Type } from '@sinclair/typebox';
import { JobType } from './job.js';
import { Scope } from './scope.js';
import { Setting } from './setting.js';

export const IdempotentRequest = Type.Object({
  key: Type.String({ description: 'A hash of the `Idempotency-Key`.' }),
  fingerprint: Type.String({ description: 'A hash of the request that first used it.' }),
});
export type IdempotentRequest = Static<typeof IdempotentRequest>;

export const Revision = Type.Object(
  {
    number: Type.Integer(),
    at: Type.Integer(),
    author: Type.String(),
    summary: Type.String({ description: 'What was done, for the audit list.' }),
    pricingVersion: Type.Integer(),
    job: Type.Union([
      Type.Object({
        id: Type.String(),
        type: JobType,
        externalId: Type.Union([Type.Integer(), Type.String(), Type.Null()]),
      }),
      Type.Null({ description: 'A change that can move no price.' }),
    ]),
    put: Type.Array(Setting, { description: 'Settings added or edited, as they now stand.' }),
    replaced: Type.Array(Setting, { description: 'Settings edited or removed, as they stood.' }),
    scope: Type.Optional(Scope),
    request: Type.Optional(IdempotentRequest),
  },
  { description: 'One change of the rulebook. Its job covers `scope` and the scopes of all its settings.' },
);
export type Revision = Static<typeof Revision>;

export const RememberedRequest = Type.Composite([
  IdempotentRequest,
  Type.Object({ revision: Type.Integer(), at: Type.Integer() }),
]);
export type RememberedRequest = Static<typeof RememberedRequest>;

export const RulebookSnapshot = Type.Object({
  revision: Type.Integer(),
  at: Type.Integer(),
  pricingVersion: Type.Integer(),
  nextSettingId: Type.Integer(),
  settings: Type.Array(Setting),
  requests: Type.Array(RememberedRequest),
});
export type RulebookSnapshot = Static<typeof RulebookSnapshot>;
