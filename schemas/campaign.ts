import { type Static, Type } from '@sinclair/typebox';
import { ListQuery } from './api.js';
import { Job } from './job.js';
import { SettingDraft, SettingInput } from './setting.js';

const strict = { additionalProperties: false };
const TextOrNull = [Type.String(), Type.Null()] as const;
const IntegerOrNull = [Type.Integer(), Type.Null()] as const;

export const Repeat = Type.Object(
  {
    cron: Type.String({
      description: 'When each run starts, in `timeZone`, or else in UTC.',
      examples: ['0 18 * * FRI'],
    }),
    duration: Type.String({
      description: 'ISO 8601, or short. Days and weeks follow the calendar; hours are elapsed time.',
      examples: ['PT2H', 'P2DT6H', '90m', '2d6h'],
    }),
  },
  strict,
);
export type Repeat = Static<typeof Repeat>;

/** When a campaign runs, as typed. */
export const Schedule = Type.Object({
  startsAt: Type.String({
    description: "An instant, a local time, or a date, which is that day's first instant.",
    examples: ['2027-11-26', '2027-11-26T09:00', '2027-11-26T06:00:00Z'],
  }),
  endsAt: Type.Optional(Type.String({ description: 'Likewise, but a date includes that whole day.' })),
  timeZone: Type.Optional(
    Type.String({ description: 'An IANA zone. Local times and dates need it.', examples: ['Europe/Berlin'] }),
  ),
  repeat: Type.Optional(Repeat),
});
export type Schedule = Static<typeof Schedule>;

export const CampaignInput = Type.Object(
  { name: Type.String(), ...Schedule.properties, settings: Type.Array(SettingInput) },
  strict,
);
export type CampaignInput = Static<typeof CampaignInput>;

export const CampaignStatus = Type.Union([
  Type.Literal('scheduled'),
  Type.Literal('active'),
  Type.Literal('ended'),
]);
export type CampaignStatus = Static<typeof CampaignStatus>;

export const CampaignRun = Type.Object(
  { start: Type.String(), end: Type.Union([...TextOrNull], { description: 'Null with no end in sight.' }) },
  { description: 'UTC instants. Runs that touch or overlap are one run.' },
);
export type CampaignRun = Static<typeof CampaignRun>;

/** A campaign as lists show it. */
export const CampaignSummary = Type.Object({
  id: Type.String(),
  name: Type.String(),
  ...Schedule.properties,
  status: CampaignStatus,
  nextStart: Type.Union([...TextOrNull], { description: 'A UTC instant.' }),
  nextEnd: Type.Union([...TextOrNull], { description: 'A UTC instant.' }),
  late: Type.Boolean({ description: 'A start or end is overdue: check that a scheduler runs.' }),
  settingCount: Type.Integer(),
  runs: Type.Optional(Type.Array(CampaignRun, { description: 'With `?runs=N`: the present and next runs.' })),
});
export type CampaignSummary = Static<typeof CampaignSummary>;

export const Campaign = Type.Object({
  ...CampaignSummary.properties,
  settings: Type.Array(SettingDraft),
  jobs: Type.Array(Job, { description: 'Its last 20 jobs, oldest first, until they are cleaned up.' }),
});
export type Campaign = Static<typeof Campaign>;

export const CampaignReply = Type.Object({
  campaign: Campaign,
  job: Type.Union([Job, Type.Null()], { description: 'Null where the change moves no price now.' }),
});
export type CampaignReply = Static<typeof CampaignReply>;

export const CampaignQuery = Type.Object(
  {
    runs: Type.Optional(
      Type.Integer({ minimum: 1, maximum: 100, description: 'Adds up to so many present and next runs.' }),
    ),
  },
  strict,
);

export const CampaignListQuery = Type.Object(
  { ...ListQuery.properties, ...CampaignQuery.properties, status: Type.Optional(CampaignStatus) },
  strict,
);

export const Run = Type.Object({
  start: Type.Integer(),
  end: Type.Union([...IntegerOrNull]),
  continues: Type.Optional(Type.Boolean({ description: '`end` is only as far as it was followed.' })),
});
export type Run = Static<typeof Run>;

export const StoredCampaign = Type.Object(
  {
    id: Type.String(),
    name: Type.String(),
    schedule: Schedule,
    settingCount: Type.Integer(),
    createdIn: Type.Integer({ description: 'A revision. Campaigns are kept in this order.' }),
    savedIn: Type.Integer({ description: 'The revision that holds its settings.' }),
    startedIn: Type.Union([...IntegerOrNull], {
      description: 'The revision that put its settings in the rulebook. Null while they are not in it.',
    }),
    run: Type.Union([Run, Type.Null()], { description: 'The present or next run. Null once it has ended.' }),
    changedAt: Type.Integer(),
    jobsIn: Type.Array(Type.Integer(), { description: 'The revisions of its last jobs.' }),
  },
  { description: 'A campaign in the rulebook. Its size does not depend on its settings.' },
);
export type StoredCampaign = Static<typeof StoredCampaign>;

export const CampaignChange = Type.Object({
  id: Type.String(),
  before: Type.Optional(StoredCampaign),
  after: Type.Optional(StoredCampaign),
  settings: Type.Optional(Type.Array(SettingDraft, { description: 'Where this revision saved it.' })),
});
export type CampaignChange = Static<typeof CampaignChange>;
