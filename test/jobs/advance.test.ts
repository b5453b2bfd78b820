import t from 'tap';
import { setPaused } from '../../src/jobs/control.js';
import { planJob } from '../../src/jobs/plan-job.js';
import { Plans } from '../../src/jobs/plans.js';
import { manyPrices, startReprice } from '../support/harness.js';

t.test('a job that is planned while it is being resumed gets its tasks', async (t) => {
  const reprice = await startReprice(t, { roles: ['change-consumer'] });
  const { engine } = reprice;
  await reprice.addPrices(manyPrices(3));
  const { job } = await reprice.ok('POST', '/v1/recalculations', { scope: {} });
  await setPaused(engine, job.id, true);

  class OvertakenPlans extends Plans {
    override async of(jobId: string) {
      const plan = await super.of(jobId);
      if (!plan) await planJob(engine, job.revision);
      return plan;
    }
  }
  await setPaused({ ...engine, plans: new OvertakenPlans(engine.store) }, job.id, false);

  const { items } = await reprice.ok('GET', `/v1/jobs/${job.id}/tasks?status=running`);
  t.equal(items.length, 3);
  await reprice.startWorkers(['task-worker']);
  t.equal((await reprice.waitForJob(job.id)).status, 'completed');
});
