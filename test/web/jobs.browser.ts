import t from 'tap';
import { manyPrices } from '../support/harness.js';
import { openConsole } from './browser.js';

const MARKUP = { type: 'markup', percent: 10, scope: {} };

t.test('a job is followed on its map, paused, resumed and reverted', async (t) => {
  const reprice = await openConsole(t, { options: { window: 20, pageSize: 10 } });
  const { page, visit, click, follow, see, figure, rows, ok, price } = reprice;
  await reprice.addPrices(manyPrices(200));
  const occupied = Object.keys(await ok('GET', '/v1/prices/counts')).map(Number);
  const squares = (state: string) =>
    page
      .locator('.map rect')
      .evaluateAll(
        (all, name) => all.flatMap((square, i) => (square.classList.contains(name) ? [i] : [])),
        state,
      );

  await reprice.startWorkers(['price-setting-listener']);
  const { job } = await ok('POST', '/v1/price-settings', MARKUP);
  await visit(`jobs/${job.id}`);
  await see(`0 of ${occupied.length} tasks`);
  t.equal(await page.locator('.map rect').count(), 1024);
  t.same(await squares('done'), []);

  await click('Pause');
  await see('Paused');
  await reprice.startWorkers();
  t.equal((await ok('GET', `/v1/jobs/${job.id}`)).status, 'paused');
  await click('Resume');
  await see('Completed');
  t.same(await squares('done'), occupied);
  t.equal(await figure('Prices changed'), '200');

  await click('Revert');
  await page.getByRole('dialog').getByRole('button', { name: 'Revert' }).click();
  await page.getByRole('link', { name: 'Revision 2' }).waitFor();
  await see('Completed');
  t.equal((await price('S0')).price, '100.00');

  await follow('Revision 2');
  t.match(await rows('Settings'), [['Markup 1', /10% markup/, 'Removed']]);
  await visit('revisions');
  t.match(await rows('Revisions'), [
    [/Revert/, '1 removed'],
    [/Added markup/, '1 added'],
  ]);
});

t.test('failed tasks show their error, and are retried', async (t) => {
  const reprice = await openConsole(t, { options: { attempts: 1 } });
  const { page, visit, click, follow, see, rows, engine, price } = reprice;
  await reprice.addPrices(manyPrices(3));
  const { findBlocks } = engine.index;
  engine.index.findBlocks = () => Promise.reject(new Error('The index is corrupt'));
  await reprice.addSetting(MARKUP);
  engine.index.findBlocks = findBlocks;

  await visit('');
  await follow('See failed jobs');
  await follow('Added markup 1');
  t.same(
    (await rows('Failed tasks')).map(([error]) => error),
    Array(3).fill('The index is corrupt'),
  );
  t.equal(await page.locator('.map rect.failed').count(), 3);
  await page.getByRole('button', { name: 'Retry', exact: true }).first().click();
  await see('1 of 3 tasks');
  await click('Retry failed tasks');
  await see('Completed');
  t.equal((await price('S2')).price, '110.00');
});

t.test('a scope is recalculated on demand', async (t) => {
  const { visit, field, click, see, figure, addPrices } = await openConsole(t);
  await addPrices(manyPrices(3));
  await visit('jobs');
  await click('Recalculate');
  await field('SKUs').fill('S1');
  await click('Start the job');
  await see('Completed');
  t.equal(await figure('Prices in scope'), '1');
});
