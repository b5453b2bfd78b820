import type { Command } from 'commander';
import { type Client, path } from '../client.js';
import { withClient } from '../connect.js';
import { describeJob, followJob, runChange, withWaitOption } from '../follow-job.js';
import { withLimitOption } from '../options.js';
import { fields, formatCount, formatDuration, report, table } from '../output.js';
import type { Job, Task } from '../resources.js';

/** A task's id is its job's, followed by its vBucket and page. */
const TASK_ID = /^(?<job>.{36})-\d+-\d+$/;

function tasksOf({ tasks }: Job): string {
  const failed = tasks.failed > 0 ? `, ${formatCount(tasks.failed)} failed` : '';
  return `${formatCount(tasks.done)} of ${formatCount(tasks.total)}${failed}`;
}

function describeStages(job: Job): string[] {
  const stages = Object.entries(job.stages ?? {});
  const total = stages.reduce((sum, [, milliseconds]) => sum + milliseconds, 0);
  if (total === 0) return [];
  const lines = table(stages, {
    Stage: ([stage]) => stage,
    Time: ([, milliseconds]) => formatDuration(milliseconds),
    Share: ([, milliseconds]) => `${Math.round((100 * milliseconds) / total)}%`,
  });
  return ['', ...lines];
}

async function list({ limit }: { limit: number }, command: Command): Promise<void> {
  const jobs = await withClient(command, (client) => client.list<Job>('/v1/jobs', {}, limit));
  report(command, jobs, () =>
    table(jobs, {
      Job: (job) => job.id,
      Revision: (job) => String(job.revision),
      Type: (job) => job.type,
      Status: (job) => job.status,
      Tasks: tasksOf,
      Prices: (job) => job.prices.total,
      Changed: (job) => job.prices.changed,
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
      Revision: String(job.revision),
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

async function act(client: Client, route: string, jobId: string): Promise<{ job: Job }> {
  await client.post(route);
  return { job: await client.get<Job>(path`/v1/jobs/${jobId}`) };
}

function retry(id: string, _options: unknown, command: Command): Promise<void> {
  const jobOfTask = TASK_ID.exec(id)?.groups?.job;
  const route = jobOfTask ? path`/v1/tasks/${id}/retry` : path`/v1/jobs/${id}/retry`;
  return runChange(command, (client) => act(client, route, jobOfTask ?? id));
}

async function pause(id: string, _options: unknown, command: Command): Promise<void> {
  const reply = await withClient(command, (client) => act(client, path`/v1/jobs/${id}/pause`, id));
  report(command, reply, () => describeJob(reply.job));
}

function resume(id: string, _options: unknown, command: Command): Promise<void> {
  return runChange(command, (client) => act(client, path`/v1/jobs/${id}/resume`, id));
}

function revert(id: string, _options: unknown, command: Command): Promise<void> {
  return runChange(command, (client) => client.post<{ job: Job }>(path`/v1/jobs/${id}/revert`));
}

export function register(program: Command): void {
  const jobs = program.command('jobs').description('watch and steer recalculation jobs');
  withLimitOption(jobs.command('list', { isDefault: true }), 20)
    .description('list jobs, newest first')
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
