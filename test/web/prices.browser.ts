import t from 'tap';
import { manyPrices } from '../support/harness.js';
import { openConsole } from './browser.js';

t.test('a price is found, and shows its steps, the settings that lost and its history', async (t) => {
  const { page, visit, field, follow, see, rows, addPrices, addSetting, clock } = await openConsole(t);
  await addPrices([...manyPrices(60), { sku: 'A/1 #?%', basePrice: '100', brand: 'Acme' }]);
  clock.advance(60_000);
  await addSetting({ type: 'markup', percent: 10, name: 'House markup' });
  clock.advance(60_000);
  await addSetting({ type: 'markup', percent: 25, name: 'Acme markup', scope: { brand: 'acme' } });

  await visit('prices');
  await see('61 prices in the catalogue');
  await field('SKU').fill('A/1 #?%');
  await see('1 price in this selection');
  await follow('A/1 #?%');
  const steps = page.getByRole('region', { name: 'How it is calculated' });
  await see('Acme markup', steps);
  await steps.getByText('Won against 1 setting').click();
  await see('The winner names the brand', steps);
  t.same(
    (await rows('History')).map((row) => row[2]),
    ['125.00 EUR', '110.00 EUR', '100.00 EUR'],
  );

  const heights = await page
    .getByRole('img', { name: 'The price over time' })
    .locator('circle')
    .evaluateAll((points) => points.map((point) => Number(point.getAttribute('cy'))));
  t.ok(heights[0] > heights[1] && heights[1] > heights[2], 'the chart climbs with the price');

  await page.goBack();
  t.equal(await field('SKU').inputValue(), 'A/1 #?%', 'going back keeps the filter');
});

t.test('the list turns its pages', async (t) => {
  const { page, visit, click, rows, addPrices } = await openConsole(t);
  await addPrices(manyPrices(60));
  await visit('prices');
  const first = await rows('Prices');
  await click('Next');
  await page.getByRole('link', { name: first[0][0], exact: true }).waitFor({ state: 'detached' });
  const skus = [...first, ...(await rows('Prices'))].map(([sku]) => sku);
  t.same([first.length, new Set(skus).size], [50, 60]);
});

t.test('a base price is edited, with a question where it looks like a slip', async (t) => {
  const { page, visit, field, click, see, addPrices, price } = await openConsole(t);
  await addPrices(manyPrices(1));
  await visit('prices/web/S0');
  await click('Edit');
  await field('Base price').fill('cheap');
  await click('Save');
  await see(/cheap/, page.getByRole('alert'));
  await field('Base price').fill('9');
  await click('Save');
  await click('Save anyway');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  t.equal((await price('S0')).price, '9.00');
});
