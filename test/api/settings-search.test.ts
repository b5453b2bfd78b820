import t from 'tap';
import { startReprice } from '../support/harness.js';

t.test('settings are searched, and listed newest first', async (t) => {
  const { ok } = await startReprice(t);
  await ok('POST', '/v1/price-settings/batch', [
    { type: 'markup', percent: 10, name: 'Kadın giyim', scope: {} },
    { type: 'discount', percent: 10, scope: { brand: ['Acme', 'Globex'] } },
    { type: 'discount', percent: 20, scope: { except: { brand: 'GLOBEX' } } },
    { type: 'exchangeRate', from: 'USD', to: 'TRY', rate: 40, scope: {} },
  ]);
  const list = (query: string) => ok('GET', `/v1/price-settings?${query}`);
  const ids = async (query: string) => (await list(query)).items.map(({ id }) => id);

  t.same(await ids('search=KADIN'), [1]);
  t.same(await ids('search=lobe'), [2, 3]);
  t.same(await ids('search=try'), [4]);
  t.same(await ids('search=3'), [3]);
  t.same(await ids('search=lobe&type=markup'), []);

  const { items, next } = await list('order=newest&limit=3');
  t.same(
    items.map(({ id }) => id),
    [4, 3, 2],
  );
  t.same(await ids(`order=newest&cursor=${next}`), [1]);
});
