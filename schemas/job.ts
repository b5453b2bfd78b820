import { type Static, Type } from '@sinclair/typebox';
import { nullable } from './nullable.js';
import { StageTimes } from './stages.js';

export const JobType = Type.Union([
  Type.Literal('PriceSetting'),
  Type.Literal('Campaign'),
  Type.Literal('Recalculation'),
]);

export const JobStatus = Type.Union([
  Type.Literal('pending'),
  Type.Literal('running'),
  Type.Literal('paused'),
  Type.Literal('completed'),
  Type.Literal('failed'),
]);
export type JobStatus = Static<typeof JobStatus>;

export const Job = Type.Object(
  {
    id: Type.String(),
    type: JobType,
    externalId: Type.Union([Type.Integer(), Type.String(), Type.Null()], {
      description: "The setting's or the campaign's id.",
    }),
    revision: Type.Integer(),
    summary: Type.String(),
    status: JobStatus,
    message: Type.Optional(Type.String({ description: 'Why the job did nothing, or failed.' })),
    createdAt: Type.String(),
    endedAt: nullable(Type.String()),
    tasks: Type.Object({ total: Type.Integer(), done: Type.Integer(), failed: Type.Integer() }),
    prices: Type.Object({
      total: Type.Integer({ description: 'Prices in the scope.' }),
      changed: Type.Integer({ description: "Prices that this job's tasks moved." }),
    }),
    etaSeconds: nullable(Type.Number()),
    pricesPerSecond: nullable(Type.Number()),
    stages: StageTimes,
    vBuckets: Type.Optional(
      Type.String({
        description:
          'A character for each vBucket: `-` no task, `.` waiting, `r` running, `d` done, `f` failed.',
      }),
    ),
    taskStatuses: Type.Optional(Type.Record(Type.String(), Type.Boolean())),
  },
  { description: 'Also the stored job document, which is written when the job is planned and when it ends.' },
);
export type Job = Static<typeof Job>;

export const TaskStatus = Type.Union([
  Type.Literal('waiting'),
  Type.Literal('running'),
  Type.Literal('retrying'),
  Type.Literal('done'),
  Type.Literal('failed'),
]);
export type TaskStatus = Static<typeof TaskStatus>;

export const Task = Type.Object({
  id: Type.String(),
  vBucket: Type.Integer(),
  page: Type.Integer(),
  status: TaskStatus,
  attempts: Type.Integer({ description: 'Failed tries of a task that is not done.' }),
  error: nullable(Type.String()),
});
export type Task = Static<typeof Task>;

export const JobPlan = Type.Object(
  {
    pageSize: Type.Integer(),
    byVBucket: Type.Array(Type.Integer()),
    byChannel: Type.Array(Type.Tuple([Type.String(), Type.Integer()]), { description: 'Sorted by channel.' }),
  },
  { description: "The listener's counts, from which every task follows. Immutable." },
);
export type JobPlan = Static<typeof JobPlan>;

export const TaskFailure = Type.Object({
  attempts: Type.Integer(),
  error: Type.String(),
  retryAt: nullable(Type.Integer(), 'Null once its tries are used up.'),
});
export type TaskFailure = Static<typeof TaskFailure>;

export const JobProgress = Type.Object(
  {
    planned: nullable(Type.Object({ at: Type.Integer(), tasks: Type.Integer(), prices: Type.Integer() })),
    paused: Type.Boolean(),
    released: Type.Integer({ description: 'Tasks are numbered, and go on the bus in that order.' }),
    open: Type.Array(Type.Integer(), { description: 'Tasks on the bus that have no outcome yet.' }),
    failures: Type.Record(Type.String(), TaskFailure),
    done: Type.Integer(),
    changed: Type.Integer(),
    stages: StageTimes,
    touchedAt: Type.Integer(),
    endedAt: nullable(Type.Integer()),
  },
  {
    description:
      'The marks of a job, kept beside its document. A released task that is neither open nor among the failures is done, so the size follows the window, not the job.',
  },
);
export type JobProgress = Static<typeof JobProgress>;

export const SweepState = Type.Object({
  through: Type.Integer({ description: 'The last revision that the sweeper has seen.' }),
  unsettled: Type.Array(Type.Integer(), { description: 'Revisions up to it whose jobs have not completed.' }),
  snapshotAt: Type.Integer({ description: "The revision of the rulebook's snapshot." }),
});
export type SweepState = Static<typeof SweepState>;
