import type { Command } from 'commander';
import type { Job } from '../schemas/job.js';
import { type Client, path, type Query } from './client.js';
import { withClient } from './connect.js';
import { countOf, formatCount, formatDuration, report } from './output.js';
import { withProgress } from './progress.js';

export interface ChangeOptions {
  confirm?: boolean;
  wait: boolean;
}

/** Shows the job's progress until it has ended or been paused, and returns it as it is then. */
export function followJob(client: Client, started: Pick<Job, 'id'>): Promise<Job> {
  return withProgress('Repricing', async (progress) => {
    for (;;) {
      const job = await client.get<Job>(path`/v1/jobs/${started.id}`, {
        wait: process.stderr.isTTY ? 0.1 : 5,
      });
      if (job.status !== 'pending' && job.status !== 'running') return job;
      const { done, failed, total } = job.tasks;
      const eta = job.etaSeconds ? `, ${formatDuration(job.etaSeconds * 1000)} left` : '';
      progress.update((done + failed) / (total || 1), `${formatCount(job.prices.changed)} changed${eta}`);
    }
  });
}

export function describeJob(job: Job): string[] {
  const { id, status, prices, tasks, message } = job;
  const outcome = `${formatCount(prices.changed)} of ${countOf(prices.total, 'price')} changed`;
  const lines = [status === 'pending' ? `Job ${id} is pending` : `Job ${id} ${status}: ${outcome}`];
  if (message) lines.push(message);
  if (status === 'failed') {
    lines.push(`${countOf(tasks.failed, 'task')} failed. See why: reprice jobs tasks ${id} --status failed`);
  }
  return lines;
}

export function withWaitOption(command: Command): Command {
  return command.option('--no-wait', 'return at once, while the job runs on the server');
}

/** `--confirm` and `--no-wait`, for a command that calls `runChange`. */
export function withChangeOptions(command: Command): Command {
  return withWaitOption(command).option('--confirm', 'go ahead even where the guard objects');
}

/**
 * Sends a request that starts a job, follows the job unless `--no-wait` is given, and prints both.
 * `send` gets the query that carries `--confirm`. A failed job fails the command.
 */
export function runChange<Reply extends { job?: Job | null }>(
  command: Command,
  send: (client: Client, query: Query) => Promise<Reply>,
  describe: (reply: Reply) => string | string[] = () => [],
): Promise<void> {
  const { confirm, wait } = command.opts<ChangeOptions>();
  return withClient(command, async (client) => {
    const reply = await send(client, { confirm });
    const job = wait && reply.job ? await followJob(client, reply.job) : reply.job;
    report(command, { ...reply, job }, () => [describe(reply), job ? describeJob(job) : []].flat());
    if (job?.status === 'failed') process.exitCode = 1;
  });
}
