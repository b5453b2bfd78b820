import { readFileSync } from 'node:fs';
import t from 'tap';
import { workbook } from '../files/support.js';
import { manyPrices } from '../support/harness.js';
import { openConsole } from './browser.js';

function choose(page, name: string, contents: string | Buffer) {
  return page
    .locator('input[type=file]')
    .setInputFiles({ name, mimeType: '', buffer: Buffer.from(contents) });
}

t.test(
  'a file with its own headers is matched, checked and imported, and its bad row is named',
  async (t) => {
    const { page, visit, follow, field, click, see, rows, figure, call, price } = await openConsole(t);
    await visit('');
    await follow('Import your prices');
    await choose(page, 'preise.csv', 'Artikel;Preis;Marke\nA1;1.234,56;Acme\nA2;viel;Acme\nA3;9,90;Globex\n');
    await see('Choose the column that holds the SKU');
    await field('Read Artikel as').selectOption('SKU');
    await field('Read Preis as').selectOption('Base price');
    await field('Read Marke as').selectOption('Brand');
    await see('Enter a channel');
    await field('Base currency').fill('eur');
    await field('Channel').fill('de');

    await click('Check first');
    await see('nothing was written');
    t.equal((await call('GET', '/v1/prices/de/A1')).status, 404);

    await click('Import');
    await see('See the prices');
    t.same([await figure('Accepted'), await figure('Rejected')], ['2', '1']);
    t.match(await rows('Rejected rows'), [['3', /viel/]]);
    t.match(await price('A1', 'de'), { price: '1234.56', brand: 'Acme', currency: 'EUR' });
  },
);

t.test('an Excel workbook is imported', async (t) => {
  const { page, visit, click, see, price } = await openConsole(t);
  await visit('import');
  const sheet = [
    ['channel', 'sku', 'price', 'currency'],
    ['web', 'X1', 19.9, 'EUR'],
  ];
  await choose(page, 'prices.xlsx', workbook({ Prices: sheet }));
  await click('Import');
  await see('See the prices');
  t.equal((await price('X1')).price, '19.90');
});

t.test('rows that the guard stops go in only after a yes', async (t) => {
  const { page, visit, click, see, addPrices, price } = await openConsole(t);
  await addPrices(manyPrices(2));
  await visit('import');
  await choose(page, 'prices.csv', 'channel,sku,price\nweb,S0,1000\nweb,S1,110\n');
  await click('Import');
  await see('The guard stopped 1 row');
  await click('Review and override');
  await see('would move from 100.00 to 1000.00', page.getByRole('dialog'));
  await click('Cancel');
  t.same([(await price('S0')).price, (await price('S1')).price], ['100.00', '110.00']);

  await click('Review and override');
  await click('Import anyway');
  await page.getByText('The guard stopped').waitFor({ state: 'detached' });
  t.equal((await price('S0')).price, '1000.00');
});

t.test('a full sync that would empty a channel asks first', async (t) => {
  const { page, visit, field, click, see, figure, addPrices } = await openConsole(t);
  await addPrices(manyPrices(5));
  await visit('import');
  await choose(page, 'prices.csv', 'sku,price\nS0,100\n');
  await page.getByLabel('Full sync').check();
  await field('Channel').fill('web');
  await click('Import');
  await see('would remove 4 of the 5 prices', page.getByRole('dialog'));
  await click('Apply anyway');
  t.equal(await figure('Removed'), '4');
});

t.test('the export holds the selection', async (t) => {
  const { page, visit, field, click, see, addPrices } = await openConsole(t);
  await addPrices(manyPrices(3, (i) => ({ brand: i === 1 ? 'A & B' : 'Other' })));
  await visit('prices');
  await field('Brand').fill('a & b');
  await see('1 price in this selection');
  const [download] = await Promise.all([page.waitForEvent('download'), click('Export CSV')]);
  t.equal(download.suggestedFilename(), 'prices.csv');
  t.same(readFileSync(await download.path(), 'utf8').match(/\bS\d\b/g), ['S1']);
});
