import t from 'tap';
import { fireBoundaries } from '../../src/campaigns/boundaries.js';
import { countLateCampaigns } from '../../src/campaigns/state.js';
import { LIMITS } from '../../src/limits.js';
import { openShop, PRICING_ROLES, percentOff } from '../support/campaigns.js';
import { startReprice } from '../support/harness.js';
import { ManualClock } from '../support/manual-clock.js';

const NOON = '2027-01-04T12:00:00Z';
const pricesOf = (entries: { price: string }[]) => entries.map(({ price }) => price).reverse();

t.test('a campaign starts and ends by itself, each time through an ordinary job', async (t) => {
  const shop = await openShop(t);
  const body = {
    name: 'Lunch',
    startsAt: NOON,
    endsAt: '2027-01-04T14:00+01:00',
    settings: [percentOff(20)],
  };
  const added = await shop.call('POST', '/v1/campaigns', body);
  t.equal(added.status, 201);
  t.equal(added.body.job, null);
  t.has(added.body.campaign, {
    ...body,
    status: 'scheduled',
    nextStart: '2027-01-04T12:00:00.000Z',
    nextEnd: '2027-01-04T13:00:00.000Z',
  });
  const { id } = added.body.campaign;
  const settings = async () => (await shop.ok('GET', '/v1/price-settings')).items;

  t.equal(await shop.priceAt('2027-01-04T11:59:59.999Z'), '100.00');
  t.same(await settings(), []);
  t.equal(await shop.priceAt(NOON), '80.00');
  t.same(await settings(), [{ id: 1, ...percentOff(20), campaign: id }]);
  t.has(await shop.campaign(id), { status: 'active', nextStart: null });
  t.equal((await shop.call('DELETE', '/v1/price-settings/1')).status, 409);

  t.equal(await shop.priceAt('2027-01-04T13:00:00Z'), '100.00');
  t.same(await settings(), []);
  const job = { type: 'Campaign', externalId: id, status: 'completed', prices: { changed: 1 } };
  t.has(await shop.campaign(id), { status: 'ended', nextStart: null, nextEnd: null, jobs: [job, job] });
  t.same(await shop.summaries(), [
    'Added campaign "Lunch"',
    'Started campaign "Lunch"',
    'Ended campaign "Lunch"',
  ]);
});

t.test('an end that falls while the service is down is caught up at the restart', async (t) => {
  const shop = await openShop(t);
  await shop.addCampaign({ endsAt: NOON });
  t.equal(await shop.priceAt('2027-01-04T11:59:00Z'), '80.00');
  await shop.stopWorkers();
  shop.clock.moveTo('2027-01-04T12:05:00Z');
  await startReprice(t, { backend: shop.backend, clock: shop.clock });
  await shop.settle();
  t.equal((await shop.price('A')).price, '100.00');
});

t.test(
  'after downtime a missed start is caught up, and a campaign that came and went is never applied',
  async (t) => {
    const shop = await openShop(t);
    const gone = await shop.addCampaign({ startsAt: '2027-01-04T10:00Z', endsAt: '2027-01-04T11:00Z' });
    const open = await shop.addCampaign({ startsAt: '2027-01-04T11:30Z', settings: [percentOff(5)] });
    await shop.stopWorkers();
    shop.clock.moveTo(NOON);
    t.equal(countLateCampaigns(await shop.engine.rulebooks.current(), shop.clock.now()), 2);
    t.has(await shop.campaign(open.id), { status: 'scheduled', late: true });

    await shop.startWorkers();
    await shop.settle();
    t.same(pricesOf(await shop.history()), ['100.00', '95.00']);
    const { status, jobs } = await shop.campaign(gone.id);
    t.same({ status, jobs }, { status: 'ended', jobs: [] });
    t.equal(countLateCampaigns(await shop.engine.rulebooks.current(), shop.clock.now()), 0);
  },
);

t.test('a campaign with no end is still applied 40 days on', async (t) => {
  const shop = await openShop(t);
  const { id } = await shop.addCampaign();
  await shop.passDays(40);
  await shop.change('POST', '/v1/recalculations', { scope: {} });
  t.equal((await shop.price('A')).price, '80.00');
  t.has(await shop.campaign(id), { status: 'active', nextEnd: null });
});

t.test('an end on the date 2027-11-30 in Istanbul is 21:00Z that day', async (t) => {
  const shop = await openShop(t);
  const campaign = await shop.addCampaign({ endsAt: '2027-11-30', timeZone: 'Europe/Istanbul' });
  t.equal(campaign.nextEnd, '2027-11-30T21:00:00.000Z');
  t.equal(await shop.priceAt('2027-11-30T20:59:59.999Z'), '80.00');
  t.equal(await shop.priceAt('2027-11-30T21:00:00Z'), '100.00');
});

t.test('the single day 2027-03-28 in Berlin has 23 hours', async (t) => {
  const shop = await openShop(t);
  await shop.addCampaign({ startsAt: '2027-03-28', endsAt: '2027-03-28', timeZone: 'Europe/Berlin' });
  t.equal(await shop.priceAt('2027-03-27T22:59:59.999Z'), '100.00');
  t.equal(await shop.priceAt('2027-03-27T23:00:00Z'), '80.00');
  t.equal(await shop.priceAt('2027-03-28T21:59:59.999Z'), '80.00');
  t.equal(await shop.priceAt('2027-03-28T22:00:00Z'), '100.00');
});

t.test('a daily time that the clocks skip, or show twice, fires once', async (t) => {
  const shop = await openShop(t);
  const repeat = { cron: '30 2 28,31 3,10 *', duration: '10m' };
  await shop.addCampaign({ timeZone: 'Europe/Berlin', repeat });
  t.equal(await shop.priceAt('2027-03-28T00:59:59Z'), '100.00');
  t.equal(await shop.priceAt('2027-03-28T01:00:00Z'), '80.00');
  t.equal(await shop.priceAt('2027-03-28T01:30:00Z'), '100.00');
  t.equal(await shop.priceAt('2027-10-31T00:30:00Z'), '80.00');
  t.equal(await shop.priceAt('2027-10-31T00:40:00Z'), '100.00');
  t.equal(await shop.priceAt('2027-10-31T01:30:00Z'), '100.00');
});

t.test('10% off that ends as 20% off starts gives 90 and then 80, by one revision', async (t) => {
  const shop = await openShop(t);
  await shop.addCampaign({ name: 'Ten', endsAt: NOON, settings: [percentOff(10, { stack: true })] });
  await shop.addCampaign({ name: 'Twenty', startsAt: NOON, settings: [percentOff(20, { stack: true })] });
  await shop.priceAt(NOON);
  t.same(pricesOf(await shop.history()), ['100.00', '90.00', '80.00']);
  t.same((await shop.summaries()).slice(2), ['Ended campaign "Ten". Started campaign "Twenty"']);
});

t.test(
  'a campaign that is saved while the scheduler is late does not stack on one that is over',
  async (t) => {
    const shop = await openShop(t, { roles: PRICING_ROLES });
    await shop.addCampaign({ endsAt: NOON, settings: [percentOff(10, { stack: true })] });
    shop.clock.moveTo(NOON);
    await shop.addCampaign();
    t.equal((await shop.price('A')).price, '80.00');
    t.notOk(pricesOf(await shop.history()).includes('72.00'));
  },
);

t.test('a fixed price of 100 over a list price of 120 comes back when a campaign ends', async (t) => {
  const shop = await openShop(t);
  await shop.addPrices([{ sku: 'A', basePrice: '120' }]);
  const fixed = { type: 'fixedPrice', scope: { sku: 'A' }, currency: 'EUR' };
  await shop.addSetting({ ...fixed, amount: '100' });
  await shop.addCampaign({ endsAt: NOON, settings: [{ ...fixed, amount: '90' }, percentOff(10)] });
  t.equal((await shop.price('A')).price, '81.00');
  t.equal(await shop.priceAt(NOON), '100.00');
});

t.test('with several schedulers each boundary fires once, and a slow clock undoes nothing', async (t) => {
  const shop = await openShop(t);
  const { backend, clock } = shop;
  const others = await Promise.all(
    [1, 2].map(() => startReprice(t, { backend, clock, roles: ['scheduler'] })),
  );
  const slow = await startReprice(t, { backend, clock: new ManualClock(), roles: [] });
  const campaign = await shop.addCampaign({ startsAt: NOON, endsAt: '2027-01-04T13:00Z' });
  clock.moveTo(NOON);
  await Promise.all([shop, ...others].map(({ engine }) => fireBoundaries(engine)));
  await fireBoundaries(slow.engine);
  t.equal(
    (await slow.ok('PUT', `/v1/campaigns/${campaign.id}`, { ...campaign, timeZone: 'UTC' })).campaign.status,
    'active',
  );
  await shop.priceAt('2027-01-04T13:00:00Z');
  t.same(
    await shop.summaries(),
    ['Added', 'Started', 'Edited', 'Ended'].map((verb) => `${verb} campaign "Sale"`),
  );
});

t.test('the later start wins a tie, also when both are caught up at once', async (t) => {
  const shop = await openShop(t);
  const markup = (percent: string) => [{ type: 'markup', scope: {}, percent }];
  await shop.addCampaign({ startsAt: '2027-01-04T11:00Z', settings: markup('11') });
  await shop.addCampaign({ startsAt: '2027-01-04T10:00Z', settings: markup('10') });
  t.equal(await shop.priceAt(NOON), '111.00');
});

t.test('a repeat runs by its cron, in its zone, and lists its next runs', async (t) => {
  const shop = await openShop(t);
  const repeat = { cron: '0 18 * * FRI', duration: 'P2DT6H' };
  const { id } = await shop.addCampaign({ endsAt: '2027-01-16', timeZone: 'Europe/Istanbul', repeat });
  const runs = [
    { start: '2027-01-08T15:00:00.000Z', end: '2027-01-10T21:00:00.000Z' },
    { start: '2027-01-15T15:00:00.000Z', end: '2027-01-16T21:00:00.000Z' },
  ];
  t.same((await shop.ok('GET', '/v1/campaigns?runs=5')).items[0].runs, runs);
  t.equal(await shop.priceAt(runs[0].start), '80.00');
  t.has(await shop.campaign(id), { status: 'active', nextEnd: runs[0].end, nextStart: runs[1].start });
  t.equal(await shop.priceAt(runs[0].end), '100.00');
  t.has(await shop.campaign(id), { status: 'scheduled', nextEnd: runs[1].end });
  t.equal(await shop.priceAt(runs[1].start), '80.00');
  t.equal(await shop.priceAt(runs[1].end), '100.00');
  t.equal((await shop.campaign(id)).status, 'ended');
});

t.test('back-to-back runs keep their settings, however long they go on', async (t) => {
  const shop = await openShop(t);
  const { id } = await shop.addCampaign({ repeat: { cron: '0 * * * *', duration: '1h' } });
  await shop.passDays(10);
  const campaign = await shop.campaign(id);
  t.has(campaign, { status: 'active', nextEnd: null });
  t.equal(campaign.jobs.length, 1);
  t.has(await shop.price('A'), { price: '80.00', priorPrice: '100.00' });
});

t.test('an edit replaces only what it changes, and so leaves priorPrice alone', async (t) => {
  const shop = await openShop(t);
  await shop.addPrices([{ sku: 'B', basePrice: '100' }]);
  const onA = percentOff(20, { scope: { sku: 'A' } });
  const campaign = await shop.addCampaign({ settings: [onA] });
  const url = `/v1/campaigns/${campaign.id}`;
  t.has(await shop.ok('PUT', url, { ...campaign, name: 'Renamed', endsAt: NOON }), {
    job: null,
    campaign: { name: 'Renamed', nextEnd: '2027-01-04T12:00:00.000Z' },
  });

  const added = await shop.change('PUT', url, {
    ...campaign,
    settings: [percentOff(5, { scope: { sku: 'B' } }), onA],
  });
  t.equal(added.job.prices.total, 1);
  await shop.change('PUT', url, { ...campaign, settings: [percentOff(20, { scope: { sku: ['A', 'B'] } })] });
  t.has(await shop.price('A'), { price: '80.00', priorPrice: '100.00' });
  t.has(await shop.price('B'), { price: '80.00', priorPrice: '95.00' });
});

t.test('moving an active campaign to later ends it, and removing one takes its settings away', async (t) => {
  const shop = await openShop(t);
  const campaign = await shop.addCampaign();
  const url = `/v1/campaigns/${campaign.id}`;
  t.equal((await shop.change('PUT', url, { ...campaign, startsAt: NOON })).campaign.status, 'scheduled');
  t.equal((await shop.price('A')).price, '100.00');
  t.equal(await shop.priceAt(NOON), '80.00');
  await shop.change('DELETE', url);
  t.equal((await shop.price('A')).price, '100.00');
  for (const method of ['GET', 'DELETE']) t.equal((await shop.call(method, url)).status, 404);
  t.equal((await shop.call('PUT', url, campaign)).status, 404);
});

t.test('the guard checks a campaign when it is saved, and not when it starts', async (t) => {
  const shop = await openShop(t);
  for (const startsAt of ['2027-01-01T00:00Z', NOON]) {
    const refused = await shop.call('POST', '/v1/campaigns', {
      name: 'Slip',
      startsAt,
      settings: [percentOff(90)],
    });
    t.has(refused, { status: 409, body: { code: 'guard' } });
  }
  t.same(await shop.summaries(), []);
  await shop.ok('POST', '/v1/campaigns?confirm=true', {
    name: 'Meant',
    startsAt: NOON,
    settings: [percentOff(90)],
  });
  t.equal(await shop.priceAt(NOON), '10.00');
});

t.test('a campaign that would overfill the rulebook waits, late, and holds up no other', async (t) => {
  const shop = await openShop(t);
  t.intercept(LIMITS, 'settings', { value: 2 });
  await shop.addSetting({ type: 'tax', percent: '0' });
  const large = await shop.addCampaign({ startsAt: NOON, settings: [percentOff(40), percentOff(50)] });
  const small = await shop.addCampaign({ startsAt: NOON, endsAt: '2027-01-04T13:00Z' });
  shop.clock.moveTo('2027-01-04T12:01:00Z');
  await fireBoundaries(shop.engine);
  t.has(await shop.campaign(large.id), { status: 'scheduled', late: true });
  t.has(await shop.campaign(small.id), { status: 'active', late: false });
  await shop.change('DELETE', '/v1/price-settings/1');
  t.equal(await shop.priceAt('2027-01-04T13:00:00Z'), '50.00');
});

t.test('a request that is sent again adds one campaign', async (t) => {
  const shop = await openShop(t);
  const body = { name: 'Once', startsAt: NOON, settings: [percentOff(20)] };
  const send = () => shop.ok('POST', '/v1/campaigns', body, { 'idempotency-key': 'k' });
  t.equal((await send()).campaign.id, (await send()).campaign.id);
  t.equal((await shop.ok('GET', '/v1/campaigns')).items.length, 1);
});

t.test('many campaigns start by one revision, are listed by pages, and outlive a snapshot', async (t) => {
  const shop = await openShop(t);
  for (let i = 0; i < 30; i++) {
    const body = { name: `C${i}`, startsAt: NOON, settings: [percentOff(i + 1)] };
    await shop.ok('POST', '/v1/campaigns?confirm=true', body);
  }
  await shop.engine.rulebooks.saveSnapshot(await shop.engine.rulebooks.current());
  await shop.stopWorkers();
  const restarted = await startReprice(t, { backend: shop.backend, clock: shop.clock });
  t.equal(await shop.priceAt(NOON), '70.00');
  t.same((await shop.summaries()).slice(30), ['Started campaigns "C0", "C1", "C2" and 27 more']);
  const first = await restarted.ok('GET', '/v1/campaigns?status=active&limit=29');
  const rest = await restarted.ok('GET', `/v1/campaigns?status=active&cursor=${first.next}`);
  t.same([first.items[0].name, rest.items.length, rest.items[0].name], ['C29', 1, 'C0']);
  t.same((await restarted.ok('GET', '/v1/campaigns?status=ended')).items, []);
});

t.test('a campaign keeps its last 20 jobs, and is forgotten 90 days after its end', async (t) => {
  const shop = await openShop(t);
  const repeat = { cron: '0 * * * *', duration: '30m' };
  const { id } = await shop.addCampaign({ endsAt: '2027-01-04T21:00Z', repeat });
  for (let i = 0; i < 24; i++) await shop.passDays(1 / 48);
  t.equal((await shop.campaign(id)).jobs.length, 20);
  await shop.passDays(89);
  await shop.addSetting({ type: 'tax', percent: '1' });
  t.equal((await shop.campaign(id)).status, 'ended');
  await shop.passDays(2);
  await shop.addSetting({ type: 'tax', percent: '2' });
  t.same((await shop.ok('GET', '/v1/campaigns')).items, []);
});

t.test('a campaign that cannot be read is refused with its field and the cause', async (t) => {
  const shop = await openShop(t);
  const daily = { cron: '0 9 * * *', duration: '1h' };
  const cases: [object, RegExp][] = [
    [{ name: ' ' }, /name is blank/],
    [{ colour: 'red' }, /colour is not a field/],
    [{ status: 'active' }, /status is not a field/],
    [{ startsAt: undefined }, /startsAt is required/],
    [{ startsAt: '2027-02-30T00:00Z' }, /startsAt must be a date/],
    [{ startsAt: '09:00' }, /startsAt must be a date/],
    [{ startsAt: '2027-03-01' }, /timeZone is required/],
    [{ endsAt: '2027-03-01T09:00' }, /timeZone is required/],
    [{ timeZone: 'Europe/Atlantis' }, /timeZone must be an IANA/],
    [{ endsAt: NOON }, /endsAt must be later/],
    [{ settings: [] }, /settings is an empty list/],
    [{ settings: [percentOff(120)] }, /settings\[0\].percent/],
    [{ repeat: { cron: '0 9 * * *' } }, /repeat.duration is required/],
    [{ repeat: { ...daily, cron: '0 9' } }, /needs 5 fields/],
    [{ repeat: { ...daily, cron: '0 25 * * *' } }, /repeat.cron .* is not valid/],
    [{ repeat: { ...daily, cron: '0 9 31 2 *' } }, /repeat.cron/],
    [{ repeat: daily, endsAt: '2027-01-04T13:00Z' }, /repeat.cron has no time/],
    ...['P1M', '0h', '90', '-1h', '1.5h', '9999d'].map((duration): [object, RegExp] => [
      { repeat: { ...daily, duration } },
      /repeat.duration must be/,
    ]),
  ];
  for (const [fields, detail] of cases) {
    const body = { name: 'Sale', startsAt: NOON, settings: [percentOff(20)], ...fields };
    const reply = await shop.call('POST', '/v1/campaigns', body);
    t.equal(reply.status, 400, JSON.stringify(fields));
    t.match(reply.body.detail, detail);
  }
  t.same(await shop.summaries(), []);
});
