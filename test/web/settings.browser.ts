import { readFileSync } from 'node:fs';
import t from 'tap';
import { manyPrices } from '../support/harness.js';
import { openConsole } from './browser.js';

t.test('a discount is previewed, applied, edited and removed', async (t) => {
  const { page, visit, field, click, follow, see, rows, addPrices, price } = await openConsole(t);
  await addPrices(manyPrices(10, (i) => ({ brand: i < 4 ? 'Acme' : 'Globex' })));
  await visit('settings');
  await follow('Add a setting');
  await field('Percent').fill('20');
  await field('Brands').fill('Acme');
  await field('Name').fill('Winter sale');
  await see('4 of 4 prices would change');
  t.same((await rows('Largest movers'))[0].slice(1), ['100.00 EUR', '80.00 EUR', '−20%']);
  t.match(
    await page.getByRole('img', { name: 'size of change' }).getAttribute('aria-label'),
    /\. −25% to −10%: 4 prices$/,
  );
  await field('Name').press('Enter');
  const [download] = await Promise.all([page.waitForEvent('download'), click('Download every change')]);
  t.equal(readFileSync(await download.path(), 'utf8').match(/80\.00/g).length, 4);
  t.equal((await price('S0')).price, '100.00', 'neither a preview nor Enter in a field writes');

  await click('Apply');
  await see('Completed');
  t.same([(await price('S0')).price, (await price('S9')).price], ['80.00', '100.00']);

  await follow('Settings');
  await follow('Winter sale');
  await field('Percent').fill('30');
  await click('Apply');
  await see('Completed');
  t.equal((await price('S0')).price, '70.00');

  await visit('settings/1');
  await click('Remove');
  await see('4 of 4 prices would change', page.getByRole('dialog'));
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await see('Completed');
  t.equal((await price('S0')).price, '100.00');
});

t.test('the form keeps every field of every type of setting', async (t) => {
  const { visit, field, click, see, ok, addSetting } = await openConsole(t);
  const scope = { channel: 'web', tag: ['a', 'b'], except: { sku: 'S1' } };
  for (const fields of [
    { type: 'currency', currency: 'EUR' },
    { type: 'exchangeRate', from: 'USD', to: 'EUR', rate: '0.9' },
    { type: 'markup', percent: '0' },
    { type: 'fee', amount: '1.50', currency: 'EUR' },
    { type: 'tax', percent: '19' },
    { type: 'rounding', currency: 'EUR', step: '1', ending: '0.99', mode: 'down' },
    { type: 'fixedPrice', amount: '50', currency: 'EUR', final: true },
    { type: 'discount', salePrice: '5', currency: 'EUR', stack: true },
    { type: 'floor', percent: '5' },
    { type: 'exclusion' },
  ]) {
    const { setting } = await addSetting({ ...fields, scope, priority: -2 });
    await visit(`settings/${setting.id}`);
    await field('Name').fill('Renamed');
    await click('Apply');
    await see(`Edited ${fields.type}`);
    t.same(await ok('GET', `/v1/price-settings/${setting.id}`), { ...setting, name: 'Renamed' });
  }
});

t.test('a bad value is named, and the guard shows its impact and asks', async (t) => {
  const { page, visit, field, click, see, addPrices, price, ok } = await openConsole(t);
  await addPrices(manyPrices(3));
  await visit('settings/new');
  await field('Percent').fill('120');
  await see(/percent/, page.getByRole('alert'));

  await field('Percent').fill('90');
  await click('Apply');
  await see('−90%', page.getByRole('dialog').getByRole('table'));
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  t.same((await ok('GET', '/v1/price-settings')).items, [], 'Enter takes the safe way out');

  await click('Apply');
  await click('Apply anyway');
  await see('Completed');
  t.equal((await price('S0')).price, '10.00');
});

t.test('a pasted column of 50,000 SKUs is sent whole, and only a few are drawn', async (t) => {
  const { page, visit, field, click, see, addPrices, ok } = await openConsole(t);
  await addPrices(manyPrices(3));
  await visit('settings/new');
  await field('Percent').fill('10');
  await field('SKUs').evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text', Array.from({ length: 50_000 }, (_, i) => `S${i}\r\n`).join(''));
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
  });
  await field('Find among 50,000 values').fill('s31415');
  await click('Remove S31415');
  await see('3 of 3 prices would change');
  t.ok((await page.locator('.chip').count()) < 20);
  await click('Apply');
  await see('Completed');
  const { sku } = (await ok('GET', '/v1/price-settings/1')).scope;
  t.same([sku.length, sku.includes('S31415')], [49_999, false]);
});

t.test('the list shows the newest settings, and finds the others', async (t) => {
  const { visit, field, see, rows, change } = await openConsole(t);
  const settings = Array.from({ length: 200 }, (_, i) => ({
    type: 'tax',
    percent: i,
    scope: { sku: `K-${i}-` },
  }));
  await change('POST', '/v1/price-settings/batch', settings);
  await visit('settings');
  t.equal((await rows('Settings'))[0][0], 'Tax 200');
  await field('Search').fill('k-7-');
  await see(/^7% tax/);
  t.same(await rows('Settings'), [['Tax 8', '7% tax', 'SKU K-7-', '0']]);
});

t.test('a file of settings replaces its set', async (t) => {
  const { visit, field, click, see, ok } = await openConsole(t);
  for (const rate of ['0.9', '0.91']) {
    await visit('settings');
    await click('Import a file');
    const buffer = Buffer.from(`type,from,to,rate\nexchangeRate,USD,EUR,${rate}\n`);
    await field('File').setInputFiles({ name: 'rates.csv', mimeType: 'text/csv', buffer });
    await field('Set').fill('daily rates');
    await click('Apply');
    await see('Replaced the set');
  }
  const { items } = await ok('GET', '/v1/price-settings');
  t.same(
    items.map(({ rate, set }) => [rate, set]),
    [['0.91', 'daily rates']],
  );
});
