import { groupBy } from '../../src/collections.js';
import type { History, Violation } from './history.js';

/** An acknowledged change of the rulebook is committed once, an unknown one at most once, a refused one never. */
export function* checkRulebookCalls({ rulebookCalls, ending }: History): Generator<Violation> {
  const labels = ending.revisions.flatMap(({ put, reverts }) =>
    reverts === undefined ? [...new Set(put.map(({ name }) => name))] : [],
  );
  const commitsByLabel = groupBy(labels, (label) => label);
  for (const { outcome, label, job } of rulebookCalls) {
    if (job && ending.revisions[job.revision - 1]?.job?.id !== job.id) {
      yield { promise: 2, detail: `Revision ${job.revision} is not the one acknowledged with job ${job.id}` };
    }
    if (label === undefined) continue;
    const commits = commitsByLabel.get(label)?.length ?? 0;
    if (outcome === 'acknowledged' && commits === 0) {
      yield { promise: 2, detail: `No revision has the acknowledged change "${label}"` };
    } else if (commits > (outcome === 'refused' ? 0 : 1)) {
      yield { promise: 3, detail: `The ${outcome} change "${label}" is in ${commits} revisions` };
    }
  }
}

export function* checkJobs({ jobReads, ending }: History): Generator<Violation> {
  if (ending.unsettled) {
    yield { promise: 4, detail: `The run never settled: ${ending.unsettled}` };
    return;
  }
  const jobs = new Map(ending.jobs.map((job) => [job.id, job]));
  for (const { number, job: expected } of ending.revisions) {
    if (!expected) continue;
    const job = jobs.get(expected.id);
    if (job?.status !== 'completed') {
      yield { promise: 4, detail: `The job of revision ${number} is ${job?.status ?? 'missing'}` };
      continue;
    }
    const { total, done, failed } = job.tasks;
    const statuses = Object.values(job.taskStatuses ?? {});
    const marked = statuses.filter(Boolean).length;
    if (failed > 0 || [done, marked, statuses.length].some((count) => count !== total)) {
      const tasks = `${done} done and ${failed} failed of ${total}, with ${marked} of ${statuses.length} marked`;
      yield { promise: 4, detail: `The job of revision ${number} completed with ${tasks}` };
    }
  }
  for (const reads of groupBy(jobReads, ({ job }) => job.revision).values()) {
    for (const { job, startedAt } of reads) {
      const { total, done, failed } = job.tasks;
      const wasFurther = reads.some((other) => other.endedAt < startedAt && other.job.tasks.done > done);
      if (done + failed <= total && !wasFurther) continue;
      const tasks = `${done} done and ${failed} failed of ${total}${wasFurther ? ', after more' : ''}`;
      yield { promise: 4, detail: `The job of revision ${job.revision} showed ${tasks}` };
    }
  }
}
