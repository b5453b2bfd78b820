import { LRUCache } from 'lru-cache';
import type { JobPlan } from '../../schemas/job.js';
import type { Store } from '../ports.js';
import { readDocument } from '../storage/documents.js';
import { jobKeys } from './keys.js';
import { Plan } from './plan.js';

/** Stored plans, which never change. */
export class Plans {
  readonly #store: Store;
  readonly #cache: LRUCache<string, Plan> = new LRUCache({ max: 256 });

  constructor(store: Store) {
    this.#store = store;
  }

  async of(jobId: string): Promise<Plan | undefined> {
    const cached = this.#cache.get(jobId);
    if (cached) return cached;
    const stored = await readDocument<JobPlan>(this.#store, jobKeys(jobId).plan);
    const plan = stored && new Plan(stored);
    this.#cache.set(jobId, plan);
    return plan;
  }
}
