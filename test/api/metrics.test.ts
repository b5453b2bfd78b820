import t from 'tap';
import { MINUTE } from '../../src/clock.js';
import { manyPrices, startReprice } from '../support/harness.js';

t.test('metrics count jobs, tasks, stages, lag and late campaigns', async (t) => {
  const reprice = await startReprice(t);
  const scrape = async () => {
    const lines = (await reprice.ok('GET', '/metrics')).split('\n').map((line) => line.split(' '));
    return Object.fromEntries(lines.map(([name, value]) => [name, Number(value)]));
  };
  await reprice.addPrices(manyPrices(3));
  t.has(await scrape(), { reprice_up: 1, reprice_completed_jobs_total: 0 });
  await reprice.addSetting({ type: 'tax', percent: 10 });
  await scrape();
  const counted = await scrape();
  t.has(counted, {
    reprice_completed_jobs_total: 1,
    reprice_completed_tasks_total: 3,
    reprice_changed_prices_total: 3,
  });
  t.ok(counted['reprice_stage_seconds_total{stage="write"}'] > 0);
  t.equal(counted['http_request_duration_seconds_count{method="POST",route="/v1/prices",status="200"}'], 1);

  await reprice.stopWorkers();
  await reprice.ok('POST', '/v1/recalculations', { scope: {} });
  const startsAt = new Date(reprice.clock.now() + MINUTE).toISOString();
  await reprice.ok('POST', '/v1/campaigns', {
    name: 'Sale',
    startsAt,
    settings: [{ type: 'discount', percent: 5, scope: {} }],
  });
  reprice.clock.advance(10 * MINUTE);
  t.has(await scrape(), {
    'reprice_jobs{status="pending"}': 1,
    reprice_oldest_job_seconds: 600,
    'reprice_consumer_lag{consumer="price-setting-listener"}': 1,
    reprice_late_campaigns: 1,
  });
});
