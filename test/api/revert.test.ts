import t from 'tap';
import { waitFor } from '../../src/storage/documents.js';
import { openShop, PRICING_ROLES, percentOff, type Shop } from '../support/campaigns.js';
import { manyPrices, startReprice } from '../support/harness.js';

const NOON = '2027-01-04T12:00:00Z';
const markup = (percent: string) => ({ type: 'markup', scope: {}, percent });

async function revert(shop: Shop, job: { id: string }) {
  const reply = await shop.change('POST', `/v1/jobs/${job.id}/revert`);
  return { job: reply.job, price: (await shop.price('A')).price };
}

async function refusal(shop: Shop, job: { id: string }) {
  const { status, body } = await shop.call('POST', `/v1/jobs/${job.id}/revert`);
  return `${status} ${body.detail}`;
}

const lastJob = async (shop: Shop) => (await shop.ok('GET', '/v1/jobs?limit=1')).items[0];

t.test('reverting undoes an addition, an edit or a removal, as a new revision', async (t) => {
  const shop = await openShop(t);
  const added = await shop.addSetting(markup('10'));
  const edited = await shop.change('PUT', '/v1/price-settings/1', markup('20'));
  const removed = await shop.change('DELETE', '/v1/price-settings/1');
  t.has(await revert(shop, removed.job), {
    price: '120.00',
    job: { revision: 4, type: 'PriceSetting', externalId: 1 },
  });
  t.has(await revert(shop, edited.job), { price: '110.00' });
  t.same(await shop.ok('GET', '/v1/price-settings/1'), added.setting);
  const undone = await revert(shop, added.job);
  t.equal(undone.price, '100.00');
  t.match(await refusal(shop, added.job), /^409 .*revision 6, by .* has reverted it/);
  t.has(await revert(shop, undone.job), { price: '110.00' });
});

t.test('reverting a set brings back the old one, and needs no confirmation', async (t) => {
  const shop = await openShop(t);
  await shop.change('PUT', '/v1/price-setting-sets/morning', [markup('10')]);
  const slip = await shop.change('PUT', '/v1/price-setting-sets/morning?confirm=true', [markup('1000')]);
  t.has(await revert(shop, slip.job), { price: '110.00' });
  t.same((await shop.ok('GET', '/v1/price-settings')).items, [{ id: 1, ...markup('10'), set: 'morning' }]);
});

t.test('a revert is refused, with the reason, where a later change touched the same setting', async (t) => {
  const shop = await openShop(t);
  const { job } = await shop.addSetting(markup('10'));
  const other = await shop.addSetting({ type: 'tax', percent: '10' });
  await shop.change('PUT', '/v1/price-settings/1', markup('20'));
  await shop.change('PUT', '/v1/price-settings/1', markup('10'));
  t.match(await refusal(shop, job), /^409 .*revision 4, by .* has since changed setting 1: Edited markup 1/);
  t.has(await revert(shop, other.job), { price: '110.00' });
  const recalculated = await shop.change('POST', '/v1/recalculations', { scope: {} });
  t.match(await refusal(shop, recalculated.job), /^409 .*changed no setting/);
  t.match(await refusal(shop, { id: 'none' }), /^404/);
});

for (const how of ['deleted', 'reverted']) {
  t.test(`a setting that is ${how} when its job is half done is as if it had never been added`, async (t) => {
    const shop = await startReprice(t, { options: { window: 1 } });
    await shop.addPrices(manyPrices(32));
    const prices = async () =>
      (await shop.ok('GET', '/v1/prices')).items.map(({ revision, ...price }: { revision: number }) => price);
    const before = await prices();
    await shop.startWorkers(['price-setting-listener']);
    const { job } = await shop.ok('POST', '/v1/price-settings', percentOff(20));
    const jobOnce = (holds: (seen: typeof job) => boolean) =>
      waitFor(shop.engine.store, async () => holds(await shop.ok('GET', `/v1/jobs/${job.id}`)) || undefined);
    await jobOnce(({ status }) => status === 'running');
    await shop.ok('POST', `/v1/jobs/${job.id}/pause`);
    await shop.startWorkers(PRICING_ROLES);
    await jobOnce(({ tasks }) => tasks.done === 16);
    t.same(
      new Set((await prices()).map(({ price }: { price: string }) => price)),
      new Set(['80.00', '100.00']),
    );

    if (how === 'deleted') await shop.change('DELETE', '/v1/price-settings/1');
    else await shop.change('POST', `/v1/jobs/${job.id}/revert`);
    await shop.change('POST', `/v1/jobs/${job.id}/resume`);
    t.same(await prices(), before);
  });
}

t.test("reverting a campaign's start ends that run, and the next still comes", async (t) => {
  const shop = await openShop(t);
  const { id } = await shop.addCampaign({ repeat: { cron: '0 12 * * *', duration: '2h' } });
  await shop.priceAt(NOON);
  t.has(await revert(shop, await lastJob(shop)), {
    price: '100.00',
    job: { type: 'Campaign', externalId: id },
  });
  t.has(await shop.campaign(id), { status: 'scheduled', nextStart: '2027-01-05T12:00:00.000Z' });
  t.equal(await shop.priceAt('2027-01-04T13:00:00Z'), '100.00');
  t.equal(await shop.priceAt('2027-01-05T12:00:00Z'), '80.00');
});

t.test('a campaign with one run stays ended after a revert, until that is reverted', async (t) => {
  const shop = await openShop(t);
  const { id, jobs } = await shop.addCampaign();
  const { job } = await revert(shop, jobs[0]);
  t.equal(await shop.priceAt(NOON), '100.00');
  t.equal((await shop.campaign(id)).status, 'ended');
  t.has(await revert(shop, job), { price: '80.00' });
  t.has(await revert(shop, jobs[0]), { price: '100.00' });
});

t.test('a reverted run stays ended under a new name, and starts again with new settings', async (t) => {
  const shop = await openShop(t);
  const campaign = await shop.addCampaign();
  const url = `/v1/campaigns/${campaign.id}`;
  await revert(shop, campaign.jobs[0]);
  t.has(await shop.ok('PUT', url, { ...campaign, name: 'Wrong' }), {
    job: null,
    campaign: { status: 'ended' },
  });
  await shop.change('PUT', url, { ...campaign, settings: [percentOff(2)] });
  t.equal((await shop.price('A')).price, '98.00');
});

t.test("reverting a campaign's edit or removal brings it back as it stood", async (t) => {
  const shop = await openShop(t);
  const campaign = await shop.addCampaign({ endsAt: NOON });
  const url = `/v1/campaigns/${campaign.id}`;
  const edit = () => shop.change('PUT', url, { ...campaign, endsAt: null, settings: [percentOff(50)] });
  t.has(await revert(shop, (await edit()).job), { price: '80.00' });
  t.has(await revert(shop, (await shop.change('DELETE', url)).job), { price: '80.00' });
  t.has(await shop.campaign(campaign.id), { status: 'active', endsAt: NOON, settings: [percentOff(20)] });

  const edited = await edit();
  await shop.ok('PUT', url, { ...edited.campaign, name: 'Renamed' });
  t.match(await refusal(shop, edited.job), /^409 .*has since changed campaign/);
});

t.test('what the clock ended stays ended, and does not keep a start from being reverted', async (t) => {
  const shop = await openShop(t);
  const ten = await shop.addCampaign({ endsAt: NOON, settings: [percentOff(10)] });
  await shop.addCampaign({ startsAt: NOON, endsAt: '2027-01-04T13:00Z', settings: [percentOff(30)] });
  await shop.addCampaign({ startsAt: NOON });
  await shop.priceAt(NOON);
  const shared = await lastJob(shop);
  t.equal(await shop.priceAt('2027-01-04T13:00:00Z'), '80.00');
  t.match(await refusal(shop, await lastJob(shop)), /^409 .*run is over/);
  t.match(await refusal(shop, ten.jobs[0]), /^409 .*Ended campaign/);
  t.has(await revert(shop, shared), { price: '100.00' });
});

t.test(
  'the audit list says what, when and by whom, newest first, and one revision has the settings',
  async (t) => {
    const shop = await openShop(t);
    const batch = await shop.change('POST', '/v1/price-settings/batch', [markup('10'), markup('20')]);
    const { id } = await shop.addCampaign({ startsAt: NOON });
    await shop.priceAt(NOON);
    await shop.change('PUT', '/v1/price-settings/1', markup('15'));

    const first = await shop.ok('GET', '/v1/revisions?limit=2');
    t.has(first.items, [
      { number: 4, summary: 'Edited markup 1', settings: { added: 0, edited: 1, removed: 0 } },
      {
        number: 3,
        at: '2027-01-04T12:00:00.000Z',
        author: 'reprice',
        job: { type: 'Campaign', externalId: id },
      },
    ]);
    const rest = await shop.ok('GET', `/v1/revisions?cursor=${first.next}`);
    t.equal(rest.next, null);
    t.not(first.items[0].author, 'reprice');
    t.strictSame(rest.items[1], {
      number: 1,
      at: '2027-01-04T09:00:00.000Z',
      author: first.items[0].author,
      summary: 'Added 2 settings',
      job: { id: batch.job.id, type: 'PriceSetting', externalId: 1 },
      settings: { added: 2, edited: 0, removed: 0 },
    });
    t.has(await shop.ok('GET', '/v1/revisions/4'), { put: [markup('15')], replaced: [markup('10')] });
    t.has(await shop.ok('GET', '/v1/revisions/2'), {
      job: null,
      campaigns: [
        { id, after: { name: 'Sale', startsAt: NOON, status: 'scheduled' }, settings: [percentOff(20)] },
      ],
    });
    t.equal((await shop.call('GET', '/v1/revisions/5')).status, 404);
  },
);
