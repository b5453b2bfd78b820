import {
  type Static,
  type TArray,
  type TNull,
  type TObject,
  type TSchema,
  type TString,
  type TUnion,
  Type,
} from '@sinclair/typebox';
import { Job, JobStatus, TaskStatus } from './job.js';
import { Scope } from './scope.js';
import { Setting } from './setting.js';

const strict = { additionalProperties: false };

export const Problem = Type.Object(
  {
    title: Type.String(),
    status: Type.Integer(),
    code: Type.String({ description: 'Stable, for programs.' }),
    detail: Type.String({ description: 'Names the field or row, and the cause.' }),
  },
  { description: 'An error, as `application/problem+json`.' },
);
export type Problem = Static<typeof Problem>;

export const ListQuery = Type.Object(
  {
    limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 10_000, description: 'The default is 100.' })),
    cursor: Type.Optional(Type.String({ description: '`next` of the page before.' })),
  },
  strict,
);
export type ListQuery = Static<typeof ListQuery>;

export interface List<Item> {
  items: Item[];
  next: string | null;
}

export function ListOf<Item extends TSchema>(
  item: Item,
): TObject<{ items: TArray<Item>; next: TUnion<[TString, TNull]> }> {
  return Type.Object({ items: Type.Array(item), next: Type.Union([Type.String(), Type.Null()]) });
}

const Repeatable = Type.Optional(
  Type.Array(Type.String(), { description: 'Repeat it to allow several values.' }),
);

export const ScopeQuery = Type.Object(
  { channel: Repeatable, brand: Repeatable, category: Repeatable, tag: Repeatable, sku: Repeatable },
  strict,
);

export const PriceListQuery = Type.Object({ ...ScopeQuery.properties, ...ListQuery.properties }, strict);

export const ExportQuery = Type.Object(
  {
    ...ScopeQuery.properties,
    format: Type.Optional(Type.Union([Type.Literal('csv'), Type.Literal('ndjson')])),
  },
  strict,
);

export const PriceParams = Type.Object({ channel: Type.String(), sku: Type.String() });

export const RemovalQuery = Type.Object(
  { version: Type.Optional(Type.Integer({ minimum: 0, maximum: Number.MAX_SAFE_INTEGER })) },
  strict,
);

export const PriceCounts = Type.Record(Type.String(), Type.Integer(), {
  description: 'Prices in each vBucket that has any.',
});

export const ChannelCount = Type.Object({ name: Type.String(), prices: Type.Integer() });
export type ChannelCount = Static<typeof ChannelCount>;

export const SettingParams = Type.Object({ id: Type.Integer({ minimum: 1 }) });

export const SetParams = Type.Object({ name: Type.String({ minLength: 1, maxLength: 200 }) });

export const SettingListQuery = Type.Object(
  {
    ...ListQuery.properties,
    type: Type.Optional(Type.String()),
    set: Type.Optional(Type.String()),
    search: Type.Optional(
      Type.String({ description: "An id, or part of a name, a set's name, a currency or a scope's value." }),
    ),
    order: Type.Optional(
      Type.Union([Type.Literal('oldest'), Type.Literal('newest')], {
        description: 'The default is `oldest`.',
      }),
    ),
  },
  strict,
);

export const SettingReply = Type.Object({ setting: Setting, job: Job });
export const SettingsReply = Type.Object({ settings: Type.Array(Setting), job: Job });
export const JobReply = Type.Object({ job: Job });

export const RecalculationRequest = Type.Object({ scope: Scope }, strict);

export const IdParams = Type.Object({ id: Type.String() });

export const JobQuery = Type.Object(
  {
    wait: Type.Optional(
      Type.Number({
        minimum: 0,
        maximum: 3600,
        description: 'Holds the reply until the job ends, up to so many seconds.',
      }),
    ),
    include: Type.Optional(Type.Array(Type.Union([Type.Literal('taskStatuses'), Type.Literal('vBuckets')]))),
  },
  strict,
);

export const JobListQuery = Type.Object(
  { ...ListQuery.properties, ...JobQuery.properties, status: Type.Optional(JobStatus) },
  strict,
);

export const TaskListQuery = Type.Object(
  { ...ListQuery.properties, status: Type.Optional(TaskStatus) },
  strict,
);
