import type { JobPlan } from '../../schemas/job.js';
import { sum } from '../collections.js';
import type { Page } from '../ports.js';

/** Loading and writing a block costs about as much as pricing this many prices. */
const BLOCK_COST = 400;

export interface PlannedTask {
  /** The task's place in the job. */
  number: number;
  vBucket: number;
  page: number;
}

export function taskId(jobId: string, { vBucket, page }: Omit<PlannedTask, 'number'>): string {
  return `${jobId}-${vBucket}-${page}`;
}

/** A job's tasks: one for each page of each vBucket that has prices in the scope. */
export class Plan {
  readonly prices: number;
  readonly tasks: number;
  /** The work of an average task, in prices. */
  readonly taskCost: number;
  readonly #stored: JobPlan;
  /** For each vBucket, the number of its first task. */
  readonly #firstTasks: number[] = [0];
  readonly #cutsByPages: Map<number, string[]> = new Map();

  constructor(stored: JobPlan) {
    this.#stored = stored;
    this.prices = sum(stored.byVBucket);
    for (const [vBucket, count] of stored.byVBucket.entries()) {
      this.#firstTasks.push(this.#firstTasks[vBucket] + (count === 0 ? 0 : this.#cuts(vBucket).length + 1));
    }
    this.tasks = this.#firstTasks[stored.byVBucket.length];
    const blocks = sum(stored.byChannel.map(([, count]) => Math.min(count, stored.byVBucket.length)));
    this.taskCost = (this.prices + blocks * BLOCK_COST) / Math.max(this.tasks, 1);
  }

  task(number: number): PlannedTask {
    const vBucket = this.#firstTasks.findIndex((first) => first > number) - 1;
    return { number, vBucket, page: number - this.#firstTasks[vBucket] + 1 };
  }

  find(vBucket: number, page: number): PlannedTask | undefined {
    const number = this.#firstTasks[vBucket] + page - 1;
    return page >= 1 && number < this.#firstTasks[vBucket + 1] ? { number, vBucket, page } : undefined;
  }

  *[Symbol.iterator](): Generator<PlannedTask> {
    for (let number = 0, vBucket = 0; number < this.tasks; number++) {
      while (this.#firstTasks[vBucket + 1] <= number) vBucket++;
      yield { number, vBucket, page: number - this.#firstTasks[vBucket] + 1 };
    }
  }

  /** Pages are ranges of channel names, so they cover their vBucket whatever the counts said. */
  pageOf({ vBucket, page }: PlannedTask, channels: readonly string[]): Page {
    const cuts = this.#cuts(vBucket);
    const from: string = cuts[page - 2] ?? '';
    const to: string | undefined = cuts[page - 1];
    return { vBucket, channels: channels.filter((name) => name >= from && (to === undefined || name < to)) };
  }

  /** The first channel of each page but the first. A vBucket has about the same share of every channel. */
  #cuts(vBucket: number): string[] {
    const { byVBucket, byChannel, pageSize } = this.#stored;
    const pages = Math.ceil(byVBucket[vBucket] / pageSize);
    let cuts = this.#cutsByPages.get(pages);
    if (!cuts) {
      cuts = [];
      const total = sum(byChannel.map(([, count]) => count));
      let before = 0;
      let lastPage: number | undefined;
      for (const [channel, count] of byChannel) {
        const page = Math.floor(((before + count / 2) / total) * pages);
        if (lastPage !== undefined && page > lastPage) cuts.push(channel);
        lastPage = page;
        before += count;
      }
      this.#cutsByPages.set(pages, cuts);
    }
    return cuts;
  }
}
