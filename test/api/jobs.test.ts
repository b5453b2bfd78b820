import t from 'tap';
import { vBucketOf } from '../../src/catalog/vbucket.js';
import { waitFor } from '../../src/storage/documents.js';
import { damageBlockOf, skusInOneBlock } from '../support/faults.js';
import { type Harness, manyPrices, startReprice } from '../support/harness.js';

const tax = { type: 'tax', percent: 10, scope: {} };

/** The job, once it passes the test. */
function jobWhen(reprice: Harness, id: string, test: (job: any) => boolean | Promise<boolean>) {
  return waitFor(reprice.engine.store, async () => {
    const job = await reprice.ok('GET', `/v1/jobs/${id}`);
    return (await test(job)) ? job : undefined;
  });
}

t.test('a job has one task for each page of each vBucket, and never divides a block', async (t) => {
  const reprice = await startReprice(t, { options: { pageSize: 20 } });
  const inBlock = (channel: string, count: number) =>
    skusInOneBlock(count, channel).map((sku) => ({ channel, sku, basePrice: 1 }));
  await reprice.addPrices([
    ...inBlock('a', 10),
    ...inBlock('b', 10),
    ...inBlock('c', 40),
    { sku: 'A', basePrice: 1 },
  ]);
  const { job } = await reprice.addSetting(tax);
  const { taskStatuses, vBuckets } = await reprice.ok(
    'GET',
    `/v1/jobs/${job.id}?include=taskStatuses&include=vBuckets`,
  );
  t.has(taskStatuses, {
    [`${job.id}-7-1`]: true,
    [`${job.id}-7-2`]: true,
    [`${job.id}-${vBucketOf('web', 'A')}-1`]: true,
  });
  t.same(job.tasks, { total: Object.keys(taskStatuses).length, done: job.tasks.total, failed: 0 });
  t.same(job.prices, { total: 61, changed: 61 });
  t.same([vBuckets[7], vBuckets[8], vBuckets.length], ['d', '-', 1024]);
  t.hasProps(job.stages, ['count', 'lookUp', 'load', 'calculate', 'write', 'publish']);
});

t.test('a scope that matches nothing completes at once and says so', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(3));
  const { job } = await reprice.addSetting({ ...tax, scope: { brand: 'Nobody' } });
  t.match(job, { status: 'completed', tasks: { total: 0 }, message: /matches no prices/ });
});

t.test('a recalculation is a job of its own, and jobs list newest first', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(3));
  await reprice.addSetting(tax);
  const { job } = await reprice.change('POST', '/v1/recalculations', { scope: { channel: 'web' } });
  t.match(job, { type: 'Recalculation', status: 'completed', prices: { total: 3, changed: 0 } });
  t.equal((await reprice.price('S0')).revision, 2);
  const first = await reprice.ok('GET', '/v1/jobs?limit=1');
  t.match(first.items, [{ id: job.id }]);
  t.match(await reprice.ok('GET', `/v1/jobs?cursor=${first.next}`), { items: [{ revision: 1 }], next: null });
  t.equal(
    (await reprice.call('GET', `/v1/jobs/${job.id.replace(/^./, (c) => (c === '0' ? '1' : '0'))}`)).status,
    404,
  );
});

t.test('a paused job withholds its tasks, and a later small job overtakes it', async (t) => {
  const reprice = await startReprice(t, { options: { window: 1 } });
  await reprice.addPrices(manyPrices(100));
  await reprice.startWorkers(['price-setting-listener']);
  const { job } = await reprice.ok('POST', '/v1/price-settings', tax);
  await jobWhen(reprice, job.id, ({ status }) => status === 'running');
  t.equal((await reprice.ok('POST', `/v1/jobs/${job.id}/pause`)).job.status, 'paused');
  await reprice.startWorkers();
  await jobWhen(reprice, job.id, ({ tasks }) => tasks.done === 16);
  await reprice.addSetting({ type: 'discount', percent: 50, scope: { sku: 'S1' } });
  t.equal((await reprice.price('S1')).price, '55.00');
  t.match(await reprice.ok('GET', `/v1/jobs/${job.id}`), { status: 'paused', tasks: { done: 16 } });
  await reprice.ok('POST', `/v1/jobs/${job.id}/resume`);
  t.equal((await reprice.waitForJob(job.id)).status, 'completed');
  t.equal((await reprice.price('S1')).price, '55.00');
});

t.test('a failing task backs off, fails alone with its cause, and completes when retried', async (t) => {
  const reprice = await startReprice(t, { options: { attempts: 3 } });
  await reprice.addPrices(manyPrices(10));
  const mend = await damageBlockOf(reprice.engine, 'S3');
  const { job } = await reprice.ok('POST', '/v1/price-settings?confirm=true', tax);
  const taskId = `${job.id}-${vBucketOf('web', 'S3')}-1`;
  const tasks = async (status: string) =>
    (await reprice.ok('GET', `/v1/jobs/${job.id}/tasks?status=${status}`)).items;
  const tried = (attempts: number) =>
    jobWhen(reprice, job.id, async () => (await tasks('retrying'))[0]?.attempts === attempts);
  for (const [attempts, delay] of [
    [1, 1000],
    [2, 2000],
  ]) {
    await tried(attempts);
    await reprice.stopWorkers();
    reprice.clock.advance(delay);
    await reprice.startWorkers();
  }
  const failed = await reprice.waitForJob(job.id);
  t.match(failed, {
    status: 'failed',
    tasks: { done: failed.tasks.total - 1, failed: 1 },
    message: /checksum/,
  });
  t.match(await tasks('failed'), [{ id: taskId, page: 1, attempts: 3, error: /channel "web".*damaged/ }]);
  t.equal((await reprice.price('S4')).price, '110.00');

  t.equal((await reprice.ok('POST', `/v1/jobs/${job.id}/retry`)).job.status, 'running');
  await tried(4);
  await mend();
  await reprice.ok('POST', `/v1/tasks/${taskId}/retry`);
  t.match(await reprice.waitForJob(job.id), { status: 'completed', prices: { changed: 10 } });
  t.equal((await reprice.price('S3')).price, '110.00');
  t.equal(
    (await reprice.ok('POST', `/v1/tasks/${taskId}/retry`)).job.status,
    'completed',
    'a done task stays done',
  );
  t.equal((await reprice.call('POST', `/v1/tasks/${job.id}-7-9/retry`)).status, 404);
});

t.test('the sweeper ends a job whose events were all lost', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(5));
  const { bus } = reprice.engine;
  const lost = new Set(['revisions', 'tasks']);
  const tasksLost = new Promise<void>((resolve) => {
    reprice.engine.bus = Object.assign(Object.create(null), {
      subscribe: (consumer) => bus.subscribe(consumer),
      async publish(topic, messages) {
        if (!lost.delete(topic)) return bus.publish(topic, messages);
        if (topic === 'tasks') resolve();
      },
    });
  });
  const restartLater = async () => {
    await reprice.stopWorkers();
    reprice.clock.advance(10_000);
    await reprice.startWorkers();
  };
  const { job } = await reprice.ok('POST', '/v1/price-settings', tax);
  await restartLater();
  await tasksLost;
  await restartLater();
  t.match(await reprice.waitForJob(job.id), { status: 'completed', prices: { changed: 5 } });
});
