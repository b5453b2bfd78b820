import { type Static, Type } from '@sinclair/typebox';
import { CampaignChange, CampaignStatus, Schedule, StoredCampaign } from './campaign.js';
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
    campaigns: Type.Optional(Type.Array(CampaignChange)),
    reverts: Type.Optional(Type.Integer({ description: 'The revision that it undoes.' })),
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
  campaigns: Type.Optional(Type.Array(StoredCampaign)),
  requests: Type.Array(RememberedRequest),
});
export type RulebookSnapshot = Static<typeof RulebookSnapshot>;

/** A revision as the audit list shows it. */
export const RevisionSummary = Type.Object({
  number: Type.Integer(),
  at: Type.String(),
  author: Type.String({ description: '`reprice` for what it does by itself, such as starting a campaign.' }),
  summary: Type.String(),
  job: Revision.properties.job,
  settings: Type.Object({ added: Type.Integer(), edited: Type.Integer(), removed: Type.Integer() }),
  reverts: Revision.properties.reverts,
});
export type RevisionSummary = Static<typeof RevisionSummary>;

const CampaignDefinition = Type.Object({
  name: Type.String(),
  ...Schedule.properties,
  status: CampaignStatus,
});

export const RevisionDetails = Type.Object({
  ...RevisionSummary.properties,
  put: Revision.properties.put,
  replaced: Revision.properties.replaced,
  scope: Revision.properties.scope,
  campaigns: Type.Array(
    Type.Object({
      ...CampaignChange.properties,
      before: Type.Optional(CampaignDefinition),
      after: Type.Optional(CampaignDefinition),
    }),
  ),
});
export type RevisionDetails = Static<typeof RevisionDetails>;

export const RevisionParams = Type.Object({ number: Type.Integer({ minimum: 1 }) });
