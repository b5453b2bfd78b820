import { readFileSync } from 'node:fs';
import t from 'tap';
import { openConsole } from './browser.js';

const WRITER = 'writer-0123456789abcdef';
const READER = 'reader-0123456789abcdef';

async function openWithTokens(t) {
  const reprice = await openConsole(t, {
    access: { tokens: `pricing:write:${WRITER},audit:read:${READER}` },
  });
  const price = { channel: 'web', sku: 'S0', basePrice: 100, baseCurrency: 'EUR' };
  await reprice.ok('POST', '/v1/prices', [price], { authorization: `Bearer ${WRITER}` });
  async function signIn(token: string) {
    await reprice.field('Access token').fill(token);
    await reprice.click('Sign in');
  }
  return { ...reprice, signIn };
}

t.test('a token is asked for, outlasts a reload, and names the author', async (t) => {
  const { page, visit, signIn, field, click, see, rows } = await openWithTokens(t);
  await visit('settings/new');
  await signIn('not-the-token');
  await see('did not accept that token');
  await signIn(WRITER);
  await field('Percent').fill('10');
  await click('Apply');
  await see('Completed');

  await visit('revisions');
  await page.reload();
  t.equal((await rows('Revisions'))[0][2], 'pricing');
  await click('Sign out');
  await see('Sign in to Reprice');
});

t.test('a read-only token previews and exports, and cannot apply', async (t) => {
  const { page, visit, signIn, field, click, see } = await openWithTokens(t);
  await visit('settings/new');
  await signIn(READER);
  await see('This token is read-only');
  await field('Percent').fill('10');
  await see('1 of 1 price would change');
  t.ok(await page.getByRole('button', { name: 'Apply' }).isDisabled());

  await visit('prices');
  const [download] = await Promise.all([page.waitForEvent('download'), click('Export CSV')]);
  t.match(readFileSync(await download.path(), 'utf8'), /web,S0,/);
});
