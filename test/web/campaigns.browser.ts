import t from 'tap';
import { manyPrices } from '../support/harness.js';
import { openConsole } from './browser.js';

t.test('a weekly campaign is planned, and its runs lie a week apart on the timeline', async (t) => {
  const { page, visit, field, click, follow, see, rows, addPrices, price } = await openConsole(t);
  await addPrices(manyPrices(3));
  await visit('campaigns');
  await follow('Plan a campaign');
  await field('Name').fill('Friday nights');
  await field('First day').fill('2027-01-08');
  await field('Start time').fill('18:00');
  await field('Last day').fill('2027-01-23');
  await field('Time zone').fill('Europe/Berlin');
  await field('Repeat').selectOption('Every week');
  await field('Each run lasts').fill('6h');
  await click('Add a setting');
  await field('Percent').fill('15');
  await click('Done');
  await see('3 of 3 prices would change');
  await click('Save the campaign');

  t.same(await rows('Campaigns'), [
    ['Friday nights', 'Scheduled', '8 Jan 2027, 17:00', '8 Jan 2027, 23:00', '1'],
  ]);
  const runs = await page
    .locator('.timeline rect')
    .evaluateAll((bars) =>
      bars.map((bar) => bar.getBoundingClientRect().x - bar.closest('svg').getBoundingClientRect().x),
    );
  const day = (await page.locator('.timeline > svg').boundingBox()).width / 35;
  t.same(
    runs.map((x) => Math.floor(x / day)),
    [4, 11, 18],
  );
  t.equal((await price('S0')).price, '100.00');
});

t.test('a running campaign is edited without moving its times, and deleted', async (t) => {
  const { page, visit, field, click, see, addPrices, price, change, ok } = await openConsole(t);
  await addPrices(manyPrices(3));
  const times = { startsAt: '2027-01-01T08:00:30Z', endsAt: '2027-02-01T08:00:30Z' };
  const settings = [{ type: 'discount', percent: 10, scope: {} }];
  const { campaign } = await change('POST', '/v1/campaigns', { name: 'January', ...times, settings });

  await visit(`campaigns/${campaign.id}`);
  await click('Edit');
  await field('Percent').fill('25');
  await click('Done');
  await click('Save the campaign');
  await page.waitForURL(/jobs/);
  await see('100%');
  t.equal((await price('S0')).price, '75.00');
  t.has(await ok('GET', `/v1/campaigns/${campaign.id}`), times);

  await visit(`campaigns/${campaign.id}`);
  await click('Delete');
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.waitForURL(/jobs/);
  await see('100%');
  t.equal((await price('S0')).price, '100.00');
});
