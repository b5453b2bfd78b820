import type { Job } from '../../schemas/job.js';
import type { Price } from '../../schemas/price.js';
import type { Revision } from '../../schemas/revision.js';
import { nextBoundary } from '../../src/campaigns/state.js';
import { WHOLE_PRICES } from '../../src/catalog/stored-block.js';
import type { BlockRef } from '../../src/catalog/types.js';
import { rejectedChanges } from '../../src/changes/rejected.js';
import { sum } from '../../src/collections.js';
import type { Engine } from '../../src/engine.js';
import { isOutage, messageOf, RepriceError } from '../../src/errors.js';
import { priceOf } from '../../src/files/price-of.js';
import { hasJob, readJob } from '../../src/jobs/read-jobs.js';
import type { Topic } from '../../src/ports.js';
import { selectorOf } from '../../src/pricing/selector.js';
import { readProjection } from '../../src/projections/status.js';
import { COUNTED_SCOPES } from './catalogue.js';
import type { History, Settlement } from './history.js';
import type { Target } from './target.js';

const CONSUMERS: [Topic, group: string][] = [
  ['submissions', 'change-consumer'],
  ['price-changes', 'price-change-consumer'],
];

/** What to wait for beside jobs and consumers. */
export interface Conditions {
  /** No campaign has a start or an end to come. */
  campaigns?: boolean;
  /** Its projection is current. */
  target?: Target;
}

export interface Unsettled {
  reason: string;
  /** Those that have not completed. Some wait for an operator. */
  jobs: Job[];
}

/** Reads an installation past all faults, through an engine of its own that writes nothing. */
export class Observer {
  readonly #revisions: Revision[] = [];
  /** By revision, each as it was last seen. */
  readonly #jobs = new Map<number, Job>();

  constructor(
    private readonly history: History,
    private readonly blocks: readonly BlockRef[],
  ) {}

  /** Records every price if the installation is settled, and otherwise says why it is not. */
  async settle(engine: Engine, conditions: Conditions = {}): Promise<Unsettled | undefined> {
    try {
      return await this.#settle(engine, conditions);
    } catch (error) {
      // A projection is not found until its first projector has started.
      if (!isOutage(error) && !(error instanceof RepriceError && error.code === 'not_found')) throw error;
      return { reason: messageOf(error), jobs: [] };
    }
  }

  async end(engine: Engine, unsettled: Unsettled | undefined): Promise<void> {
    await this.#readRevisions(engine);
    const rejectedSkus: string[] = [];
    for await (const { sku } of rejectedChanges(engine, Number.POSITIVE_INFINITY))
      rejectedSkus.push(sku ?? '');
    const jobs = [...this.#jobs.values()];
    this.history.ending = { unsettled: unsettled?.reason, revisions: this.#revisions, jobs, rejectedSkus };
  }

  async #settle(engine: Engine, conditions: Conditions): Promise<Unsettled | undefined> {
    const startedAt = this.history.tick();
    const revision = await this.#readRevisions(engine);
    const jobs = await this.#unfinishedJobs(engine);
    if (jobs.length > 0)
      return { reason: `the job of revision ${jobs[0].revision} is ${jobs[0].status}`, jobs };
    const before = (await this.#backlog(engine)) ?? (await this.#unmet(engine, conditions));
    if (before) return before;
    const counts = await this.#counts(engine);
    const prices = await this.#prices(engine);
    const copy = conditions.target?.prices();
    const after = await this.#backlog(engine);
    if (after) return after;
    if ((await this.#readRevisions(engine)) !== revision) return { reason: 'revisions keep coming', jobs };
    this.history.settlements.push({
      startedAt,
      endedAt: this.history.tick(),
      revision,
      prices,
      counts,
      copy,
    });
    return undefined;
  }

  async #readRevisions({ rulebooks }: Engine): Promise<number> {
    for (;;) {
      const [next] = await rulebooks.revisions([this.#revisions.length + 1]);
      if (!next) return this.#revisions.length;
      this.#revisions.push(next);
    }
  }

  async #unfinishedJobs(engine: Engine): Promise<Job[]> {
    const { history } = this;
    const unfinished: Job[] = [];
    for (const revision of this.#revisions) {
      if (!hasJob(revision) || this.#jobs.get(revision.number)?.status === 'completed') continue;
      const startedAt = history.tick();
      const job = await readJob(engine, revision, { taskStatuses: true });
      history.jobReads.push({ startedAt, endedAt: history.tick(), job });
      this.#jobs.set(revision.number, job);
      if (job.status !== 'completed') unfinished.push(job);
    }
    return unfinished;
  }

  async #backlog({ bus }: Engine): Promise<Unsettled | undefined> {
    for (const [topic, group] of CONSUMERS) {
      const lag = await bus.lag(topic, group);
      if (lag > 0) return { reason: `${group} is ${lag} behind`, jobs: [] };
    }
    return undefined;
  }

  async #unmet(engine: Engine, { campaigns, target }: Conditions): Promise<Unsettled | undefined> {
    const all = campaigns ? (await engine.rulebooks.current()).campaigns : [];
    const due = all.find((campaign) => Number.isFinite(nextBoundary(campaign)));
    if (due) return { reason: `"${due.name}" has yet to start or end`, jobs: [] };
    const status = target && (await readProjection(engine, target.projection));
    if (!status || status.state === 'current') return undefined;
    return {
      reason: `the projection is ${status.state}, ${status.lag} blocks behind: ${status.error}`,
      jobs: [],
    };
  }

  async #counts({ index }: Engine): Promise<Settlement['counts']> {
    await index.refresh();
    const counts: Settlement['counts'] = [];
    for (const scope of COUNTED_SCOPES) {
      counts.push({ scope, prices: sum((await index.count([selectorOf(scope)])).byChannel.values()) });
    }
    return counts;
  }

  async #prices({ catalog }: Engine): Promise<Price[]> {
    return (await catalog.load(this.blocks, WHOLE_PRICES)).flatMap((stored) => {
      const block = stored.decode();
      const slots = [...block.attributes.baseCurrency.keys()];
      return slots
        .filter((slot) => block.attributes.baseCurrency[slot] !== 0)
        .map((slot) => priceOf(block, slot, catalog.terms));
    });
  }
}
