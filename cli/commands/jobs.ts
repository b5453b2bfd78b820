import type { Command } from 'commander';
import type { Job, Task } from '../../schemas/job.js';
import { path } from '../client.js';
import { withClient } from '../connect.js';
import { describeJob, followJob, runChange, withWaitOption } from '../follow-job.js';
import { withLimitOption } from '../options.js';
import { fields, formatCount, formatDuration, report, table } from '../output.js';

/** A task's id is its job's, followed by its vBucket and page. */
const TASK_ID = /^.{36}-\d+-\d+$/;

function tasksOf({ tasks }: Job): string {
  const failed = tasks.failed > 0 ? `, ${formatCount(tasks.failed)} failed` : '';
  return `${formatCount(tasks.done)} of ${formatCount(tasks.total)}${failed}`;
}

function describeStages(job: Job): string[] {
  const stages = Object.entries(job.stages);
  const total = stages.reduce((sum, [, milliseconds]) => sum + milliseconds, 0);
  if (total === 0) return [];
  const lines = table(stages, {
    Stage: ([stage]) => stage,
    Time: ([, milliseconds]) => formatDuration(milliseconds),
    Share: ([, milliseconds]) => `${Math.round((100 * milliseconds) / total)}%`,
  });
  return ['', ...lines];
}

async function list({ limit, status }: { limit: number; status?: string }, command: Command): Promise<void> {
  const jobs = await withClient(command, (client) => client.list<Job>('/v1/jobs', { status }, limit));
  report(command, jobs, () =>
    table(jobs, {
      Job: (job) => job.id,
      Revision: (job) => String(job.revision),
      Status: (job) => job.status,
      Tasks: tasksOf,
      Prices: (job) => job.prices.total,
      Changed: (job) => job.prices.changed,
      Summary: (job) => job.summary,
    }),
  );
}

async function show(id: string, { follow }: { follow?: boolean }, command: Command): Promise<void> {
  const job = await withClient(command, (client) =>
    follow ? followJob(client, { id }) : client.get<Job>(path`/v1/jobs/${id}`),
  );
  report(command, job, () => [
    ...fields({
      Job: job.id,
      Type: `${job.type} ${job.externalId ?? ''}`,
      Summary: job.summary,
      Revision: String(job.revision),
      Created: job.createdAt,
      Ended: job.endedAt,
      Status: job.status,
      Message: job.message,
      Tasks: tasksOf(job),
      Prices: job.prices.total,
      Changed: job.prices.changed,
      'Prices a second': job.pricesPerSecond,
      'Time left': job.etaSeconds ? formatDuration(job.etaSeconds * 1000) : undefined,
    }),
    ...describeStages(job),
  ]);
  if (follow && job.status === 'failed') process.exitCode = 1;
}

async function listTasks(
  id: string,
  options: { status?: string; limit: number },
  command: Command,
): Promise<void> {
  const tasks = await withClient(command, (client) =>
    client.list<Task>(path`/v1/jobs/${id}/tasks`, { status: options.status }, options.limit),
  );
  report(command, tasks, () =>
    table(tasks, {
      Task: (task) => task.id,
      Status: (task) => task.status,
      Attempts: (task) => task.attempts,
      Error: (task) => task.error,
    }),
  );
}

/** The action of a command that posts to one of a job's routes, and then follows the job in the reply. */
function following(
  routeOf: (id: string) => string,
): (id: string, options: unknown, command: Command) => Promise<void> {
  return (id, _options, command) => runChange(command, (client) => client.post<{ job: Job }>(routeOf(id)));
}

const retry = following((id) => path`/v1/${TASK_ID.test(id) ? 'tasks' : 'jobs'}/${id}/retry`);
const resume = following((id) => path`/v1/jobs/${id}/resume`);
const revert = following((id) => path`/v1/jobs/${id}/revert`);

async function pause(id: string, _options: unknown, command: Command): Promise<void> {
  const reply = await withClient(command, (client) => client.post<{ job: Job }>(path`/v1/jobs/${id}/pause`));
  report(command, reply, () => describeJob(reply.job));
}

export function register(program: Command): void {
  const jobs = program.command('jobs').description('watch and steer recalculation jobs');
  withLimitOption(jobs.command('list', { isDefault: true }), 20)
    .description('list jobs, newest first')
    .option('--status <status>', 'only jobs with this status, such as failed')
    .action(list);
  jobs
    .command('show <job>')
    .description('show a job, with the time spent in each stage')
    .option('--follow', 'wait until the job ends')
    .action(show);
  withLimitOption(jobs.command('tasks <job>'), 100)
    .description("list a job's tasks")
    .option('--status <status>', 'only tasks with this status, such as failed')
    .action(listTasks);
  withWaitOption(jobs.command('retry <id>'))
    .description("run a task again, or all of a job's failed tasks")
    .action(retry);
  jobs.command('pause <job>').description("withhold a job's remaining tasks, to shed load").action(pause);
  withWaitOption(jobs.command('resume <job>')).description('go on with a paused job').action(resume);
  withWaitOption(jobs.command('revert <job>'))
    .description("undo a job's change, as a new revision")
    .action(revert);
}
