import t from 'tap';
import { changeFromJson } from '../../src/files/json-change.js';

const KEY = { channel: 'de', sku: 'A' };

t.test('folds the channel, trims text and keeps amounts to 4 decimals', async (t) => {
  const value = { channel: ' KADIN ', sku: ' 012 ', basePrice: 1.00005, cost: '0', baseCurrency: 'try' };
  t.strictSame(
    changeFromJson({ ...value, brand: ' X ', categories: ['/', 'A > B'], tags: ['a', ' a', ''] }, 3),
    {
      row: 3,
      channel: 'kadin',
      sku: '012',
      basePrice: 10_001,
      cost: 0,
      baseCurrency: 'TRY',
      brand: 'X',
      categories: ['A > B'],
      tags: ['a'],
      deleted: undefined,
      version: undefined,
    },
  );
});

t.test('tells an absent field from a cleared one', async (t) => {
  t.hasStrict(changeFromJson({ ...KEY, cost: null, tags: [] }, 1), {
    cost: null,
    tags: null,
    brand: undefined,
  });
});

t.test('rejects a bad field, and still names the price', async (t) => {
  for (const [fields, reason] of [
    [{ basePrice: '' }, /basePrice is blank/],
    [{ basePrice: null }, /basePrice is a number, not null/],
    [{ basePrice: -0.01 }, /negative/],
    [{ basePrice: '1,5' }, /not a number/],
    [{ basePrice: '99999999999.99995' }, /10\^11/],
    [{ cost: Number.POSITIVE_INFINITY }, /cost/],
    [{ baseCurrency: 'XYZ' }, /ISO 4217/],
    [{ brand: 5 }, /brand is text/],
    [{ brand: 'x'.repeat(501) }, /500 characters/],
    [{ brand: '\ud800' }, /surrogate/],
    [{ tags: 'a,b' }, /tags is a list/],
    [{ tags: Array.from({ length: 251 }, (_, at) => `t${at}`) }, /at most 250 tags/],
    [{ deleted: 'yes' }, /true or false/],
    [{ version: -1 }, /version/],
    [{ colour: 'red' }, /unknown field "colour"/],
    [{ price: 5 }, /price is calculated/],
  ] as const) {
    t.match(changeFromJson({ ...KEY, ...fields }, 2), { row: 2, reason, ...KEY }, String(reason));
  }
});

t.test('rejects a bad key', async (t) => {
  t.match(changeFromJson({ sku: 'A' }, 1), { reason: 'channel is missing' });
  t.match(changeFromJson({ channel: 'a:b', sku: 'A' }, 1), { reason: /":"/ });
  t.match(changeFromJson({ channel: 'de', sku: ' ' }, 1), { reason: 'sku is blank' });
  t.match(changeFromJson({ channel: 'de', sku: `${'é'.repeat(118)}x` }, 1), { reason: /240 bytes/ });
  t.notOk('reason' in changeFromJson({ channel: 'de', sku: 'é'.repeat(118) }, 1));
  t.match(changeFromJson(null, 1), { reason: /an object, not null/ });
});
