import t from 'tap';
import { openShop, PRICING_ROLES, percentOff } from '../support/campaigns.js';

const roles = [...PRICING_ROLES, 'scheduler'];
const day = (number: number) => new Date(Date.UTC(2027, 0, 4 + number, 9)).toISOString();

t.test('history has each price in force, from when, and its revision', async (t) => {
  const shop = await openShop(t, { roles });
  await shop.passDays(1);
  await shop.addSetting({ type: 'markup', percent: '10' });
  await shop.passDays(1);
  await shop.addPrices([{ sku: 'A', brand: 'Moves no price' }]);
  await shop.addSetting({ type: 'exclusion', scope: { sku: 'A' } });
  await shop.passDays(1);
  await shop.ok('DELETE', '/v1/prices/web/A');
  t.strictSame(await shop.history(), [
    { from: day(3), until: null, revision: 2, status: 'removed', price: null, currency: null },
    { from: day(2), until: day(3), revision: 2, status: 'excluded', price: null, currency: 'EUR' },
    { from: day(1), until: day(2), revision: 1, status: 'priced', price: '110.00', currency: 'EUR' },
    { from: day(0), until: day(1), revision: 0, status: 'priced', price: '100.00', currency: 'EUR' },
  ]);
  t.equal((await shop.call('GET', '/v1/prices/web/B/history')).status, 404);
  t.equal((await shop.call('GET', '/v1/prices/web/A/history?cursor=x')).status, 400);
});

t.test('pages of history neither skip nor repeat while the price goes on changing', async (t) => {
  const shop = await openShop(t, { roles });
  for (const basePrice of ['101', '102', '103', '104']) await shop.addPrices([{ sku: 'A', basePrice }]);
  const first = await shop.ok('GET', '/v1/prices/WEB/A/history?limit=2');
  await shop.addPrices([{ sku: 'A', basePrice: '105' }]);
  const rest = await shop.ok('GET', `/v1/prices/web/A/history?cursor=${first.next}`);
  t.same(
    [...first.items, ...rest.items].map(({ price }) => Number(price)),
    [104, 103, 102, 101, 100],
  );
});

t.test('history is kept for 90 days, and its oldest price then has no start', async (t) => {
  const shop = await openShop(t, { roles });
  for (const basePrice of ['101', '102']) {
    await shop.passDays(10);
    await shop.addPrices([{ sku: 'A', basePrice }]);
  }
  await shop.passDays(69);
  t.equal((await shop.history())[2].from, day(0));
  await shop.passDays(12);
  t.strictSame(await shop.history(), [
    { from: day(20), until: null, revision: 0, status: 'priced', price: '102.00', currency: 'EUR' },
    { from: null, until: day(20), revision: null, status: 'priced', price: '101.00', currency: 'EUR' },
  ]);
});

t.test(
  '100 for months and then 80 has a priorPrice of 100 throughout, even past the kept history',
  async (t) => {
    const shop = await openShop(t);
    await shop.passDays(120);
    t.equal((await shop.price('A')).priorPrice, undefined);
    await shop.addCampaign();
    for (const days of [0, 29, 2, 14, 60]) {
      await shop.passDays(days);
      await shop.change('POST', '/v1/recalculations', { scope: {} });
      t.has(await shop.price('A'), { price: '80.00', priorPrice: '100.00' });
    }
  },
);

t.test('100, 80 for a week, 100 for a week and then 70 has a priorPrice of 80', async (t) => {
  const shop = await openShop(t, { roles });
  await shop.addCampaign({ startsAt: day(40), endsAt: day(47) });
  await shop.addCampaign({ startsAt: day(54), endsAt: day(55), settings: [percentOff(30)] });
  await shop.addCampaign({ startsAt: day(86), settings: [percentOff(10)] });
  for (const number of [40, 47, 54]) await shop.priceAt(day(number));
  t.has(await shop.price('A'), { price: '70.00', priorPrice: '80.00' });
  for (const number of [55, 86]) await shop.priceAt(day(number));
  t.has(await shop.price('A'), { price: '90.00', priorPrice: '100.00' }, 'the 70 is over 30 days back');
});

t.test('70 that is scheduled for next week is in no history yet', async (t) => {
  const shop = await openShop(t, { roles });
  await shop.addCampaign({ startsAt: day(7), settings: [percentOff(30)] });
  await shop.passDays(1);
  await shop.addSetting(percentOff(10));
  t.same(
    (await shop.history()).map(({ price }: { price: string }) => price),
    ['90.00', '100.00'],
  );
  t.equal((await shop.price('A')).priorPrice, '100.00');
});
