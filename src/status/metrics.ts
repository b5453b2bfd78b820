import { Counter, Gauge, Registry } from 'prom-client';
import { countLateCampaigns } from '../campaigns/state.js';
import { SECOND } from '../clock.js';
import { sum } from '../collections.js';
import type { Engine } from '../engine.js';
import { isOutage } from '../errors.js';
import { jobsOfRevisions, unsettledJobs } from '../jobs/unsettled.js';
import { listProjections } from '../projections/status.js';
import { listConsumers } from './consumers.js';

/** The whole installation's figures, read from the store and the bus, so that workers need no port. */
export class InstallationMetrics {
  readonly registry: Registry = new Registry();
  readonly #engine: Engine;
  readonly #up: Gauge = this.#gauge('up', 'Whether all the figures could be read');
  readonly #revision: Gauge = this.#gauge('revision', 'The current revision');
  readonly #jobs: Gauge = this.#gauge('jobs', 'Jobs that have not completed', 'status');
  readonly #tasks: Gauge = this.#gauge('tasks', 'Tasks of the jobs that have not completed', 'status');
  readonly #oldestJob: Gauge = this.#gauge('oldest_job_seconds', 'Age of the oldest pending or running job');
  readonly #lateCampaigns: Gauge = this.#gauge('late_campaigns', 'Campaigns whose start or end is overdue');
  readonly #consumerLag: Gauge = this.#gauge('consumer_lag', 'Events not yet acknowledged', 'consumer');
  readonly #projectionLag: Gauge = this.#gauge(
    'projection_lag',
    'Blocks and notices not yet handled',
    'projection',
  );
  readonly #breakerOpen: Gauge = this.#gauge(
    'projection_breaker_open',
    'Whether its circuit breaker is open',
    'projection',
  );
  readonly #setAside: Gauge = this.#gauge(
    'projection_set_aside',
    'Prices that its handler refuses',
    'projection',
  );
  readonly #completedJobs: Counter = this.#counter('completed_jobs', 'Jobs completed');
  readonly #completedTasks: Counter = this.#counter('completed_tasks', 'Tasks of completed jobs');
  readonly #changedPrices: Counter = this.#counter('changed_prices', 'Prices that completed jobs moved');
  readonly #stageSeconds: Counter = this.#counter(
    'stage_seconds',
    'Time that completed jobs spent in each stage',
    'stage',
  );
  /** The last revision seen, and those up to it whose jobs have not been counted. */
  #seen: { through: number; uncounted: number[] } | undefined;
  #updating: Promise<void> | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** An outage leaves the figures as they were, and shows in `reprice_up`. */
  update(): Promise<void> {
    this.#updating ??= Promise.allSettled([this.#readJobs(), this.#readLag()]).then((results) => {
      this.#updating = undefined;
      const failures = results.filter((result) => result.status === 'rejected');
      this.#up.set(failures.length === 0 ? 1 : 0);
      const unforeseen = failures.find(({ reason }) => !isOutage(reason));
      if (unforeseen) throw unforeseen.reason;
    });
    return this.#updating;
  }

  async #readJobs(): Promise<void> {
    const engine = this.#engine;
    const rulebook = await engine.rulebooks.current();
    const jobs = await unsettledJobs(engine);
    const now = engine.clock.now();
    this.#revision.set(rulebook.revision);
    this.#lateCampaigns.set(countLateCampaigns(rulebook, now));
    for (const status of ['pending', 'running', 'paused', 'failed']) {
      this.#jobs.set({ status }, jobs.filter((job) => job.status === status).length);
    }
    this.#tasks.set({ status: 'done' }, sum(jobs.map(({ tasks }) => tasks.done)));
    this.#tasks.set({ status: 'failed' }, sum(jobs.map(({ tasks }) => tasks.failed)));
    this.#tasks.set(
      { status: 'waiting' },
      sum(jobs.map(({ tasks }) => tasks.total - tasks.done - tasks.failed)),
    );
    const oldest = jobs.find(({ status }) => status === 'pending' || status === 'running');
    this.#oldestJob.set(oldest ? (now - Date.parse(oldest.createdAt)) / SECOND : 0);
    this.#seen ??= {
      through: rulebook.revision,
      uncounted: jobs.map((job) => job.revision).filter((revision) => revision <= rulebook.revision),
    };
    await this.#countCompleted(this.#seen, rulebook.revision);
  }

  async #countCompleted(seen: { through: number; uncounted: number[] }, revision: number): Promise<void> {
    while (seen.through < revision) seen.uncounted.push(++seen.through);
    const jobs = await jobsOfRevisions(this.#engine, seen.uncounted);
    seen.uncounted = jobs.filter(({ status }) => status !== 'completed').map((job) => job.revision);
    for (const { tasks, prices, stages } of jobs.filter(({ status }) => status === 'completed')) {
      this.#completedJobs.inc();
      this.#completedTasks.inc(tasks.done);
      this.#changedPrices.inc(prices.changed);
      for (const [stage, time] of Object.entries(stages)) this.#stageSeconds.inc({ stage }, time / SECOND);
    }
  }

  async #readLag(): Promise<void> {
    const [consumers, projections] = await Promise.all([
      listConsumers(this.#engine),
      listProjections(this.#engine),
    ]);
    for (const { name, lag } of consumers) this.#consumerLag.set({ consumer: name }, lag);
    for (const { name: projection, lag, notices, state, setAside } of projections) {
      this.#projectionLag.set({ projection }, lag + notices);
      this.#breakerOpen.set({ projection }, state === 'failing' ? 1 : 0);
      this.#setAside.set({ projection }, setAside);
    }
  }

  #gauge(name: string, help: string, ...labelNames: string[]): Gauge {
    return new Gauge({ name: `reprice_${name}`, help, labelNames, registers: [this.registry] });
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `reprice_${name}_total`, help, labelNames, registers: [this.registry] });
  }
}
