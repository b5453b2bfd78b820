import { LRUCache } from 'lru-cache';
import type { JobProgress, SweepState } from '../../schemas/job.js';
import { SECOND } from '../clock.js';
import type { Engine } from '../engine.js';
import { isOutage } from '../errors.js';
import { PRICING_VERSION } from '../pricing/pricer.js';
import { announce, commit, SYSTEM } from '../rulebook/commit.js';
import { recalculate } from '../rulebook/setting-changes.js';
import { readDocument, updateDocument } from '../storage/documents.js';
import { advance, emitTasks, writeJobDocument } from './advance.js';
import { jobKeys, SWEEP_KEY } from './keys.js';
import { statusOf } from './progress.js';
import { hasJob } from './read-jobs.js';
import type { JobRevision } from './view.js';

const REVISIONS_PER_SNAPSHOT = 100;
export const NOTHING_SWEPT: SweepState = { through: 0, unsettled: [], snapshotAt: 0 };

/** Finds what has no outcome, and emits it again. Any number of sweepers may run at once. */
export class Sweep {
  readonly #engine: Engine;
  readonly #jobs: LRUCache<number, JobRevision> = new LRUCache({ max: 10_000 });
  /** When this process last emitted a revision's events, so that a stall does not flood the bus. */
  readonly #emittedAt: LRUCache<number, number> = new LRUCache({ max: 10_000 });

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  async run(): Promise<void> {
    const { store, rulebooks, log } = this.#engine;
    await commit(this.#engine, SYSTEM, ({ snapshot }) =>
      snapshot.pricingVersion < PRICING_VERSION
        ? recalculate({}, 'Recalculated with new pricing code')
        : undefined,
    );
    const state = (await readDocument<SweepState>(store, SWEEP_KEY)) ?? NOTHING_SWEPT;
    const rulebook = await rulebooks.current();
    const settled = new Set<number>();
    for (const number of unsettledUpTo(state, rulebook.revision)) {
      try {
        if (await this.#sweepRevision(number)) settled.add(number);
      } catch (error) {
        if (isOutage(error)) throw error;
        log.error({ err: error, revision: number }, 'Could not sweep a job');
      }
    }
    const needsSnapshot = rulebook.revision - state.snapshotAt >= REVISIONS_PER_SNAPSHOT;
    if (needsSnapshot) await rulebooks.saveSnapshot(rulebook);
    if (settled.size === 0 && rulebook.revision === state.through) return;
    await updateDocument<SweepState>(store, SWEEP_KEY, (stored = NOTHING_SWEPT) => ({
      through: Math.max(stored.through, rulebook.revision),
      unsettled: unsettledUpTo(stored, rulebook.revision).filter((number) => !settled.has(number)),
      snapshotAt: needsSnapshot ? rulebook.revision : stored.snapshotAt,
    }));
  }

  /** True if the revision needs nothing more, ever. A failed job may still be retried. */
  async #sweepRevision(number: number): Promise<boolean> {
    const engine = this.#engine;
    const revision = await this.#jobOf(number);
    if (!revision) return true;
    const progress = await readDocument<JobProgress>(engine.store, jobKeys(revision.job.id).progress);
    const plan = progress?.planned && (await engine.plans.of(revision.job.id));
    if (!plan) {
      if (this.#isDue(number, revision.at + SECOND)) await announce(engine, [number]);
      return false;
    }
    if (statusOf(progress) === 'completed') {
      await writeJobDocument(engine, revision, plan, progress);
      return true;
    }
    if (Object.values(progress.failures).some(({ retryAt }) => retryAt !== null))
      await advance(engine, revision);
    if (this.#isDue(number, progress.touchedAt + engine.options.stallTime)) {
      if (progress.endedAt === null) await emitTasks(engine, revision.job.id, plan, progress.open);
      else await writeJobDocument(engine, revision, plan, progress);
    }
    return false;
  }

  #isDue(number: number, from: number): boolean {
    const now = this.#engine.clock.now();
    const emittedAt = this.#emittedAt.get(number) ?? Number.NEGATIVE_INFINITY;
    if (now < from || now < emittedAt + this.#engine.options.stallTime) return false;
    this.#emittedAt.set(number, now);
    return true;
  }

  async #jobOf(number: number): Promise<JobRevision | undefined> {
    if (!this.#jobs.has(number)) {
      const [revision] = await this.#engine.rulebooks.revisions([number]);
      if (!hasJob(revision)) return undefined;
      this.#jobs.set(number, { number, at: revision.at, summary: revision.summary, job: revision.job });
    }
    return this.#jobs.get(number);
  }
}

export function unsettledUpTo({ through, unsettled }: SweepState, revision: number): number[] {
  return unsettled.concat(Array.from({ length: Math.max(0, revision - through) }, (_, i) => through + 1 + i));
}
