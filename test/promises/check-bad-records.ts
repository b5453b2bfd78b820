import type { History, Violation } from './history.js';

/** Bad rows and damaged blocks are named, and nothing else is. That the rest is applied is promise 2. */
export function* checkBadRecords({ changes, jobReads, damaged, ending }: History): Generator<Violation> {
  const listed = new Set(ending.rejectedSkus);
  for (const { outcome, route, rows, badRows, namedRows = [], startedAt } of changes) {
    if (outcome !== 'acknowledged') continue;
    if (route === 'request' && `${namedRows}` !== `${badRows}`) {
      yield {
        promise: 5,
        detail: `The call at ${startedAt} had bad rows [${badRows}], and named [${namedRows}]`,
      };
    }
    for (const { sku } of badRows.map((row) => rows[row - 1])) {
      if (ending.unsettled || listed.has(sku)) continue;
      yield { promise: 5, detail: `The bad row ${sku} is not among the rejected changes` };
    }
  }
  for (const { job } of jobReads) {
    const { failed } = job.tasks;
    const namesDamage =
      damaged && job.message?.includes(`"${damaged.channel}" in vBucket ${damaged.vBucket}`);
    if (failed <= (namesDamage ? 1 : 0)) continue;
    yield { promise: 5, detail: `${failed} tasks of revision ${job.revision} failed: ${job.message}` };
  }
}
