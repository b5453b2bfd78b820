import t, { type Test } from 'tap';
import type { JobPlan } from '../../schemas/job.js';
import { jobKeys } from '../../src/jobs/keys.js';
import type { Store } from '../../src/ports.js';
import { insertDocument } from '../../src/storage/documents.js';
import { startReprice } from '../support/harness.js';
import { openTestBackend } from './installation.js';

/** Runs a job whose tasks find no blocks, so that only their events and their marks are left. */
async function markTasks(t: Test, pages: number) {
  const cluster = await openTestBackend(t);
  const cost = { calls: 0, bytes: 0 };
  const store: Store = Object.create(cluster.store);
  store.write = (writes) => {
    for (const { value } of writes.filter(({ key }) => key.endsWith('/progress'))) {
      cost.calls++;
      cost.bytes += value.length;
    }
    return cluster.store.write(writes);
  };
  const reprice = await startReprice(t, {
    backend: { ...cluster, store },
    roles: [],
    options: { window: 40_000 },
  });
  const { job } = await reprice.ok('POST', '/v1/recalculations', { scope: {} });
  const plan: JobPlan = {
    pageSize: 1,
    byVBucket: Array.from({ length: 1024 }, (_, vBucket) => (vBucket < 1000 ? pages : 0)),
    byChannel: Array.from({ length: pages }, (_, page) => [`channel-${100 + page}`, 1000]),
  };
  await insertDocument(store, jobKeys(job.id).plan, plan);

  await reprice.startWorkers(['price-setting-listener', 'task-worker']);
  const started = performance.now();
  const { status, tasks } = await reprice.waitForJob(job.id);
  t.comment(`${Math.round((1000 * tasks.done) / (performance.now() - started))} tasks a second`);
  t.same([status, tasks.done], ['completed', pages * 1000]);
  return { calls: cost.calls / tasks.done, bytes: cost.bytes / tasks.done };
}

await t.test('a mark costs no more in a job of 70,000 tasks than in one of 1,000', async (t) => {
  const small = await markTasks(t, 1);
  const large = await markTasks(t, 70);
  t.comment(`writes and bytes for each task: ${JSON.stringify({ small, large })}`);
  t.ok(large.calls < 1.5 * small.calls);
  // Task numbers have two more digits.
  t.ok(large.bytes < 2 * small.bytes);
});
