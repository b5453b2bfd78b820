import t from 'tap';
import { manyPrices } from '../support/harness.js';
import { openConsole, PHONE } from './browser.js';

const MARKUP = '<img src=x><b>bold</b>';
const HEBREW = 'נעלי ספורט';
const LONG = 'W'.repeat(120);

t.test('a new installation says on each page what to do next', async (t) => {
  const { visit, see } = await openConsole(t);
  for (const [route, text] of [
    ['', 'Start here'],
    ['prices', 'No prices yet'],
    ['import', 'Nothing has been rejected'],
    ['settings', 'No settings yet'],
    ['campaigns', 'No campaigns yet'],
    ['jobs', 'No jobs yet'],
    ['revisions', 'No revisions yet'],
    ['projections', 'No projections'],
    ['settings/7', 'There is no price setting 7'],
    ['nowhere', 'There is no such page'],
  ]) {
    await visit(route);
    await see(text);
  }
});

t.test('a page shows that it is loading, then that the server is away, and recovers', async (t) => {
  const { page, visit, click, see, rows, addPrices } = await openConsole(t);
  await addPrices(manyPrices(1));
  const held = new Promise<any>((resolve) => page.route('**/v1/prices?*', resolve, { times: 1 }));
  await visit('prices');
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  await (await held).abort();
  await see('The server cannot be reached');
  await click('Try again');
  t.equal((await rows('Prices'))[0][0], 'S0');
});

t.test("every page fits a phone, and shows users' text as text", async (t) => {
  const { page, visit, see, addPrices, addSetting, change } = await openConsole(t);
  const name = `${MARKUP} ${HEBREW} ${LONG}`;
  await addPrices([{ sku: name, basePrice: '100', brand: name, tags: [HEBREW, MARKUP] }]);
  const { job } = await addSetting({ type: 'markup', percent: 10, name, scope: { brand: name } });
  const settings = [{ type: 'discount', percent: 10, scope: { sku: name } }];
  const { campaign } = await change('POST', '/v1/campaigns', {
    name,
    startsAt: '2027-01-01T00:00Z',
    settings,
  });

  await page.setViewportSize(PHONE);
  const lists = ['', 'prices', 'settings', 'campaigns', 'jobs', 'revisions'];
  const details = ['settings/1', 'revisions/1', `jobs/${job.id}`, `campaigns/${campaign.id}`];
  for (const route of [...lists, ...details, `prices/web/${encodeURIComponent(name)}`]) {
    await visit(route);
    await see(`${MARKUP} ${HEBREW}`, page.getByRole('main'));
    await page.waitForFunction(() => !document.querySelector('.loading, [aria-busy=true]'));
    t.equal(await page.locator('main img').count(), 0, `/${route} makes no element of a name`);
    t.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width, `/${route} fits`);
  }
  const tags = page.locator('dt:text-is("Tags") + dd bdi');
  const directions = await tags.evaluateAll((all) => all.map((tag) => getComputedStyle(tag).direction));
  t.same(directions.sort(), ['ltr', 'rtl'], 'each value has its own direction');
});

t.test('a setting is added by keyboard alone', async (t) => {
  const { page, visit, field, see, addPrices, price } = await openConsole(t);
  await addPrices(manyPrices(2));
  async function tabTo(target) {
    await target.waitFor();
    for (
      let presses = 0;
      !(await target.evaluate((element) => element === document.activeElement));
      presses++
    ) {
      if (presses === 30) throw new Error(`Tab does not reach ${target}`);
      await page.keyboard.press('Tab');
    }
  }

  await visit('');
  const link = page.getByRole('link', { name: 'Settings' });
  await tabTo(link);
  t.equal(await link.evaluate((element) => getComputedStyle(element).outlineWidth), '2px');
  await page.keyboard.press('Enter');
  await see('No settings yet');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await tabTo(field('Percent'));
  await page.keyboard.type('10');
  await tabTo(field('SKUs'));
  await page.keyboard.type('S1\n');
  await see('1 of 1 price would change');
  await tabTo(page.getByRole('button', { name: 'Apply' }));
  await page.keyboard.press('Enter');
  await see('Completed');
  t.same([(await price('S0')).price, (await price('S1')).price], ['100.00', '90.00']);
});
