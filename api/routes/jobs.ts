import { IdParams, JobListQuery, JobQuery, JobReply, ListOf, TaskListQuery } from '../../schemas/api.js';
import { Job, Task } from '../../schemas/job.js';
import { SECOND } from '../../src/clock.js';
import type { Engine } from '../../src/engine.js';
import { retryJob, retryTask, setPaused } from '../../src/jobs/control.js';
import { jobRevision, jobsNewestFirst, readJob, readProgress, waitForJob } from '../../src/jobs/read-jobs.js';
import { taskViews } from '../../src/jobs/view.js';
import type { App } from '../app.js';
import { numericCursor, pageOf } from '../lists.js';

const tags = ['jobs'];

export function register(app: App, engine: Engine): void {
  async function show(
    id: string,
    { wait, include = [] }: { wait?: number; include?: string[] },
  ): Promise<Job> {
    const revision = await jobRevision(engine, id);
    if (wait) {
      const deadline = performance.now() + wait * SECOND;
      await waitForJob(engine, revision, () => app.closing.aborted || performance.now() >= deadline);
    }
    return readJob(engine, revision, {
      taskStatuses: include.includes('taskStatuses'),
      vBuckets: include.includes('vBuckets'),
    });
  }

  app.get(
    '/v1/jobs',
    {
      schema: {
        tags,
        summary: 'List jobs, newest first',
        querystring: JobListQuery,
        response: { 200: ListOf(Job) },
      },
    },
    async ({ query }) => {
      const jobs = jobsNewestFirst(engine, numericCursor(query, Number.POSITIVE_INFINITY));
      const page = await pageOf(
        jobs,
        query,
        (job) => job.revision,
        (job) => job.status === (query.status ?? job.status),
      );
      if (!query.wait && !query.include) return page;
      return { ...page, items: await Promise.all(page.items.map(({ id }) => show(id, query))) };
    },
  );

  app.get(
    '/v1/jobs/:id',
    {
      schema: {
        tags,
        summary: 'Read a job',
        params: IdParams,
        querystring: JobQuery,
        response: { 200: Job },
      },
    },
    ({ params, query }) => show(params.id, query),
  );

  app.get(
    '/v1/jobs/:id/tasks',
    {
      schema: {
        tags,
        summary: "List a job's tasks",
        params: IdParams,
        querystring: TaskListQuery,
        response: { 200: ListOf(Task) },
      },
    },
    async ({ params: { id }, query }) => {
      const progress = await readProgress(engine, await jobRevision(engine, id));
      const tasks = taskViews(id, (await engine.plans.of(id)) ?? [], progress);
      const rest = tasks
        .slice(numericCursor(query, 0))
        .filter(({ status }) => status === (query.status ?? status));
      return pageOf(rest, query, (task) => tasks.indexOf(task));
    },
  );

  const actions: [url: string, summary: string, act: (id: string) => Promise<Job>][] = [
    ['/v1/jobs/:id/pause', "Withhold a job's tasks", (id) => setPaused(engine, id, true)],
    ['/v1/jobs/:id/resume', 'Resume a paused job', (id) => setPaused(engine, id, false)],
    ['/v1/jobs/:id/retry', "Retry a job's failed tasks", (id) => retryJob(engine, id)],
    ['/v1/tasks/:id/retry', 'Retry one task', (id) => retryTask(engine, id)],
  ];
  for (const [url, summary, act] of actions) {
    app.post(
      url,
      { schema: { tags, summary, params: IdParams, response: { 202: JobReply } } },
      async ({ params }, reply) => reply.status(202).send({ job: await act(params.id) }),
    );
  }
}
