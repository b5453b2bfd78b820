import t from 'tap';
import { findPrice } from '../../src/catalog/read-prices.js';
import { manyPrices, startReprice } from '../support/harness.js';

const SETTINGS = '/v1/price-settings';
const rate = (rate, rest = {}) => ({
  type: 'exchangeRate',
  scope: {},
  from: 'EUR',
  to: 'TRY',
  rate,
  ...rest,
});
const off = (percent, scope = {}) => ({ type: 'discount', scope, percent });
const codes = (reply) => reply.body.impact?.objections.map(({ code }) => code) ?? reply.status;

t.test('a rate of 36.5 edited to 3.65 is refused, and nothing changes', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices([{ sku: 'A', basePrice: 100 }]);
  const { setting } = await reprice.addSetting(rate('36.5'));
  await reprice.addSetting({ type: 'currency', currency: 'TRY' });

  const refused = await reprice.call('PUT', `${SETTINGS}/${setting.id}`, rate('3.65'));
  t.match(refused.body, {
    status: 409,
    code: 'guard',
    detail: /EUR to TRY would move from 36.5 to 3.65.*web::A from 3650.00 to 365.00 TRY.*confirm=true/,
    sampled: false,
    impact: { prices: { total: 1, changed: 1, fell: 1 } },
  });
  t.equal((await reprice.engine.rulebooks.current()).revision, 2);
  t.equal((await reprice.price('A')).price, '3650.00');

  await reprice.change('PUT', `${SETTINGS}/${setting.id}?confirm=true`, rate('3.65'));
  t.equal((await reprice.price('A')).price, '365.00');
});

t.test('it objects exactly past its limits', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices([
    { sku: 'A', basePrice: 100, brand: 'Acme' },
    { sku: 'B', basePrice: 100, brand: 'Zeta' },
    { channel: 'cheap', sku: 'C', basePrice: '0.10' },
    { channel: 'cheap', sku: 'free', basePrice: 0 },
    { channel: 'tr', sku: 'T', basePrice: 100, brand: 'Acme' },
    { channel: 'kw', sku: 'K', basePrice: 100, baseCurrency: 'TRY' },
  ]);
  const older = await reprice.addSetting(rate('20'));
  const current = await reprice.addSetting(rate('40'));
  const dinar = await reprice.addSetting(rate('0.4', { to: 'KWD' }));
  await reprice.addSetting(rate('1.1', { to: 'USD' }));
  await reprice.addSetting({ type: 'currency', scope: { channel: 'tr' }, currency: 'TRY' });
  await reprice.addSetting({ type: 'currency', scope: { channel: 'kw' }, currency: 'KWD' });
  await reprice.addSetting({ type: 'exclusion', scope: { brand: 'Zeta' } });
  const web = { channel: 'web' };
  const cheap = { channel: 'cheap' };

  for (const [name, proposal, expected] of [
    ['a factor of 4 down', [off(75, web)], []],
    ['beyond it', [off(75.01, web)], ['large_move']],
    ['a factor of 4 up', [{ type: 'markup', scope: web, percent: 300 }], []],
    ['beyond it', [{ type: 'markup', scope: web, percent: 300.01 }], ['large_move']],
    ['to zero', [off(100, web)], ['large_move']],
    ['from zero', [{ type: 'fee', scope: { sku: 'free' }, amount: 1, currency: 'EUR' }], ['large_move']],
    [
      'within a rounding step',
      [{ type: 'rounding', scope: cheap, currency: 'EUR', step: 1, mode: 'up' }],
      [],
    ],
    ['into another currency', [{ type: 'currency', scope: web, currency: 'TRY' }], []],
    ['into one with no rate', [{ type: 'currency', scope: web, currency: 'JPY' }], ['unpriced']],
    ['a rate up by 10%', [rate('44')], []],
    ['a rate down by 10%', [rate('36')], []],
    ['a rate up by more', [rate('44.01')], ['rate_move']],
    ['a rate quoted the other way', [rate('0.025', { from: 'TRY', to: 'EUR' })], []],
    ['the other way, and wrong', [rate('0.03', { from: 'TRY', to: 'EUR' })], ['rate_move']],
    ['a rate for a narrower scope', [rate('50', { scope: { brand: 'Acme' } })], ['rate_move']],
    ['a direct rate beside a crossed one', [rate('0.012', { from: 'TRY', to: 'KWD' })], ['rate_move']],
    ['a rate that no price uses', [rate('2', { to: 'USD' })], ['rate_move']],
    ['a first rate', [rate('170', { to: 'JPY' })], []],
    ['removing a rate that hid an older one', { remove: [current.setting.id] }, ['rate_move']],
    ['removing the older one', { remove: [older.setting.id] }, []],
    ['removing the only rate', { remove: [dinar.setting.id] }, ['unpriced']],
    ['excluding part of a channel', [{ type: 'exclusion', scope: { sku: 'C' } }], []],
    ['excluding a channel', [{ type: 'exclusion', scope: cheap }], ['channel_excluded']],
    ['excluding what is left of one', [{ type: 'exclusion', scope: { sku: 'A' } }], ['channel_excluded']],
  ]) {
    const preview = await reprice.ok(
      'POST',
      '/v1/previews',
      Array.isArray(proposal) ? { settings: proposal } : proposal,
    );
    t.strictSame(
      preview.objections.map(({ code }) => code),
      expected,
      name,
    );
  }

  t.strictSame(codes(await reprice.call('POST', SETTINGS, off(90, web))), ['large_move']);
  t.strictSame(codes(await reprice.call('POST', `${SETTINGS}/batch`, [off(90, web)])), ['large_move']);
  t.strictSame(codes(await reprice.call('PUT', '/v1/price-setting-sets/rates', [rate('50')])), ['rate_move']);
  t.strictSame(codes(await reprice.call('DELETE', `${SETTINGS}/${dinar.setting.id}`)), ['unpriced']);
  t.equal(codes(await reprice.call('POST', SETTINGS, off(50, web))), 202);
});

t.test('a large scope is sampled, and every setting is still tried', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(200_000, (i) => ({ brand: i === 7 ? 'Rare' : 'Usual' })));
  const whole = await reprice.call('POST', SETTINGS, off(90));
  t.match(whole.body, { sampled: false, impact: { prices: { total: 200_000, checked: 200_000 } } });

  await reprice.addPrices(manyPrices(30_000, () => ({ channel: 'app' })));
  const sampled = await reprice.call('POST', SETTINGS, off(90));
  t.match(sampled.body, { sampled: true, detail: /^At least/, impact: { prices: { total: 230_000 } } });
  t.ok(sampled.body.impact.prices.checked < 150_000);

  // Some of these lie in vBuckets that the sample does not reach.
  for (const scope of [
    { brand: 'Rare' },
    ...['S1', 'S2', 'S3', 'S4'].map((sku) => ({ channel: 'web', sku })),
  ]) {
    const reply = await reprice.call('POST', `${SETTINGS}/batch`, [off(5), off(90, scope)]);
    t.match(reply.body, { sampled: true, detail: /^At least 1 price would move/ });
  }
  const settings = [off(5), off(1), off(5, { brand: 'None' })];
  const { warnings } = await reprice.ok('POST', '/v1/previews?sample=true', { settings });
  t.strictSame(
    warnings.map(({ code, index }) => [code, index]),
    [['matches_nothing', 2]],
  );
});

t.test('a damaged block stops a preview, and not every change', async (t) => {
  const reprice = await startReprice(t, { roles: ['change-consumer'] });
  await reprice.addPrices(manyPrices(5));
  const { stored } = await findPrice(reprice.engine, 'web', 'S0');
  await reprice.backend.store.write([{ key: stored.key, value: Buffer.alloc(64, 1), cas: stored.cas }]);
  t.match((await reprice.call('POST', '/v1/previews', { settings: [off(5)] })).body, { code: 'damaged' });
  t.equal(codes(await reprice.call('POST', SETTINGS, off(5))), 202);
  t.strictSame(codes(await reprice.call('POST', SETTINGS, off(95))), ['large_move']);
});
