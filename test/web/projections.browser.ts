import t from 'tap';
import { Copy, project, reaches } from '../support/copy.js';
import { manyPrices } from '../support/harness.js';
import { openConsole } from './browser.js';

const ticking = { step: 100 };

t.test(
  'a projection shows its lag and error, then the price that it set aside, and is rebuilt',
  async (t) => {
    const reprice = await openConsole(t);
    const { page, visit, click, see, figure, rows } = reprice;
    await reprice.addPrices(manyPrices(20));
    const copy = new Copy();
    let isRefused = (_sku: string) => true;
    copy.before = (prices) => {
      if (prices.some(({ sku }) => isRefused(sku))) throw new Error('No such product');
    };
    await project(t, reprice, copy.projection());
    await reaches(reprice, 'failing', ticking);

    await visit('projections');
    await see('Failing');
    await see('No such product', page.getByRole('alert'));
    t.equal(await figure('Lag'), '20 blocks');
    t.ok((await rows('Consumers')).some(([name]) => name === 'task-worker'));

    isRefused = (sku) => sku === 'S7';
    await reaches(reprice, 'current', ticking);
    t.match(await rows('Prices set aside'), [['S7 web', 'No such product']]);
    t.equal(await figure('Lag'), '0 blocks');

    isRefused = () => false;
    copy.takeSkus();
    await click('Rebuild');
    const accepted = page.waitForResponse(/rebuild/);
    await page.getByRole('dialog').getByRole('button', { name: 'Rebuild' }).click();
    await accepted;
    await reaches(reprice, 'current', ticking);
    t.equal(copy.takeSkus().length, 20);
  },
);
