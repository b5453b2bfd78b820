import { publishNotices } from '../catalog/notices.js';
import { repriceBlocks } from '../catalog/reprice-blocks.js';
import type { Rewritten } from '../catalog/rewrite-blocks.js';
import { groupBy, sum } from '../collections.js';
import type { Engine } from '../engine.js';
import { isOutage, messageOf } from '../errors.js';
import type { Page } from '../ports.js';
import type { Selector } from '../pricing/selector.js';
import type { Stopwatch } from '../stopwatch.js';
import type { Plan, PlannedTask } from './plan.js';
import type { TaskOutcome } from './progress.js';
import type { JobRevision } from './view.js';

export interface RunningJob {
  revision: JobRevision;
  plan: Plan;
  selectors: Selector[];
}

/** Recalculates the tasks' pages, with one look-up for them all. An outage rejects, and is no task's failure. */
export async function runTasks(
  engine: Engine,
  { revision, plan, selectors }: RunningJob,
  tasks: readonly PlannedTask[],
  stopwatch: Stopwatch,
): Promise<TaskOutcome[]> {
  try {
    const channels = await engine.catalog.channels.list();
    const pages = tasks.map((task) => plan.pageOf(task, channels));
    const refs = await engine.index.findBlocks(selectors, pages);
    stopwatch.lap('lookUp');
    const blocks = await repriceBlocks(engine, refs, revision.number, stopwatch);
    // Also for blocks that needed no write: an earlier attempt may have died between the two.
    await publishNotices(
      engine.bus,
      blocks.filter((block) => 'seq' in block),
    );
    stopwatch.lap('publish');
    const byVBucket = groupBy(blocks, (block) => block.vBucket);
    return tasks.map((task, i) => outcomeOf(task, pages[i], byVBucket.get(task.vBucket) ?? []));
  } catch (error) {
    if (isOutage(error)) throw error;
    return tasks.map(({ number }) => ({ number, error: messageOf(error) }));
  }
}

function outcomeOf(
  { number }: PlannedTask,
  page: Page,
  inVBucket: readonly Rewritten<number>[],
): TaskOutcome {
  const channels = new Set(page.channels);
  const blocks = inVBucket.filter((block) => channels.has(block.channel));
  const failed = blocks.find((block) => 'error' in block);
  if (failed) return { number, error: messageOf(failed.error) };
  return { number, changed: sum(blocks.map((block) => ('result' in block ? block.result : 0))) };
}
