import t from 'tap';
import { until } from '../support/copy.js';
import { manyPrices, startReprice } from '../support/harness.js';

t.test('consumers show their lag, their rate and the time to catch up', async (t) => {
  const reprice = await startReprice(t);
  const list = async () => (await reprice.ok('GET', '/v1/consumers')).items;
  const listener = async () => (await list()).find(({ name }: any) => name === 'price-setting-listener');
  await reprice.addPrices(manyPrices(3));
  await reprice.change('POST', '/v1/recalculations', { scope: {} });
  await until(reprice, async () => (await list()).every(({ lag }: any) => lag === 0));
  reprice.clock.advance(1000);
  await until(reprice, async () => (await listener()).eventsPerSecond > 0);
  t.same(
    (await list()).map(({ name, eventsPerSecond, etaSeconds }: any) => [
      name,
      eventsPerSecond > 0,
      etaSeconds,
    ]),
    [
      ['price-setting-listener', true, 0],
      ['task-worker', true, 0],
      ['change-consumer', true, 0],
      ['price-change-consumer', false, 0],
    ],
  );

  await reprice.stopWorkers();
  for (let i = 0; i < 3; i++) await reprice.ok('POST', '/v1/recalculations', { scope: {} });
  const behind = await listener();
  t.equal(behind.lag, 3);
  t.equal(behind.etaSeconds, Math.ceil(30 / behind.eventsPerSecond) / 10);
  reprice.clock.advance(10_000);
  t.match(await listener(), { lag: 3, eventsPerSecond: 0, etaSeconds: null }, 'nothing runs it any more');
});
