import { Value } from '@sinclair/typebox/value';
import fc from 'fast-check';
import t from 'tap';
import { SettingDraft, SettingInput } from '../../schemas/setting.js';
import { LIMITS } from '../../src/limits.js';
import { parseScope, parseSetting } from '../../src/rulebook/parse-setting.js';
import * as any from '../pricing/arbitraries.js';

const scope = {};
const markup = { type: 'markup', scope, percent: 10 };
const rounding = { type: 'rounding', scope, currency: 'EUR', step: '1', mode: 'up' };
const rate = { type: 'exchangeRate', scope, from: 'EUR', to: 'TRY', rate: 36.5 };
const discount = { type: 'discount', scope };

t.test('decimals become plain text, currencies capitals, and the scope stays as typed', async (t) => {
  t.strictSame(
    parseSetting({ ...rate, from: ' eur', rate: 1.5e-7, scope: { brand: ' ACME' }, priority: -2 }),
    {
      ...rate,
      rate: '0.00000015',
      scope: { brand: ' ACME' },
      priority: -2,
    },
  );
  for (const [percent, text] of [
    ['+05.', '5'],
    ['.50', '0.50'],
    ['-0', '0'],
    ['-.5', '-0.5'],
    [' 100 ', '100'],
  ]) {
    t.equal(parseSetting({ ...markup, percent }).percent, text);
  }
  t.equal(parseSetting({ ...rounding, currency: 'JPY', step: '10.00' }).step, '10.00');
  t.equal(parseSetting({ type: 'currency', scope, currency: 'XCG' }).currency, 'XCG');
});

t.test('valid settings fit their schemas, and parse again to themselves', async (t) => {
  const inputs = fc.sample(any.settings, { seed: 3, numRuns: 30 }).flat();
  const parsed = inputs.map((input) => parseSetting(input));
  t.ok(inputs.every((input) => Value.Check(SettingInput, input)));
  t.ok(parsed.every((setting) => Value.Check(SettingDraft, setting)));
  t.equal(JSON.stringify(parsed.map((setting) => parseSetting(setting))), JSON.stringify(parsed));
});

t.test('a refusal names the field and the cause', async (t) => {
  for (const [input, message] of [
    [null, /^A setting must be an object, not null/],
    [{ scope }, /^type is required: one of currency, /],
    [{ ...markup, type: 'constructor' }, /^type must be one of .*not "constructor"/],
    [{ ...markup, scope: undefined }, /^scope is required. Use \{\}/],
    [
      { ...markup, stack: true },
      /^stack is not a field of markup settings. Valid: type, name, scope, priority, percent/,
    ],
    [{ ...markup, percent: -100 }, /^percent must be above -100/],
    [{ ...markup, percent: '10%' }, /^percent must be a decimal number.*not "10%"/],
    [{ ...markup, percent: '1e3' }, /^percent must be a decimal number/],
    [{ ...markup, percent: null }, /^percent must be a decimal number.*not null/],
    [{ ...markup, percent: `0.${'1'.repeat(31)}` }, /at most 30 decimals/],
    [{ ...markup, priority: 1.5 }, /^priority must be a whole number/],
    [{ ...markup, priority: 1e13 }, /^priority must be a whole number from/],
    [{ ...markup, name: 7 }, /^name must be text/],
    [{ ...markup, type: 'tax', percent: '-0.1' }, /^percent must be at least 0/],
    [{ ...discount, percent: 150 }, /^percent must be from 0 to 100, not 150/],
    [{ ...discount, percent: '100.00000000000000000001' }, /^percent must be from 0 to 100/],
    [discount, /exactly one of percent, amount and salePrice, and has none/],
    [{ ...discount, percent: 5, amount: 5 }, /has percent and amount/],
    [{ ...discount, amount: 5 }, /^currency is required/],
    [{ ...discount, salePrice: 5.5, currency: 'JPY' }, /^salePrice must be whole minor units of JPY/],
    [{ ...discount, percent: 5, stack: 'yes' }, /^stack must be true or false/],
    [{ ...rate, to: 'EURO' }, /^to must be a known ISO 4217 currency code.*not "EURO"/],
    [{ ...rate, to: 'eur' }, /^to must be another currency/],
    [{ ...rate, rate: '0.0' }, /^rate must be above 0/],
    [{ ...rounding, step: 0 }, /^step must be above 0/],
    [{ ...rounding, ending: 1 }, /^ending must be less than the step of 1/],
    [{ ...rounding, mode: 'half' }, /^mode must be one of up, down, nearest/],
    [
      { type: 'fee', scope, currency: 'EUR', amount: '0.00001' },
      /^amount must be a number of at most 4 decimals/,
    ],
    [
      { type: 'fixedPrice', scope, currency: 'EUR', amount: 1e11 },
      /^amount must be at least 0 and under 10\^11/,
    ],
  ]) {
    t.throws(() => parseSetting(input), { code: 'invalid_request', message });
  }
  t.throws(
    () => parseSetting({ ...markup, scope: { tag: [] } }, 'settings[3]'),
    /^settings\[3\]\.scope\.tag /,
  );
});

t.test('a scope that would silently mean something else is refused', async (t) => {
  for (const [input, message] of [
    [[], /^scope must be an object, not a list/],
    [
      { brnad: 'Acme' },
      /^scope\.brnad is not a scope key. Valid: channel, brand, category, tag, sku, except/,
    ],
    [{ except: { except: {} } }, /^scope\.except\.except is not a scope key/],
    [{ except: null }, /^scope\.except must be an object/],
    [{ brand: [] }, /^scope\.brand is an empty list/],
    [{ brand: null }, /^scope\.brand must be text, not null/],
    [{ brand: ['Acme', ' '] }, /^scope\.brand\[1\] is blank/],
    [{ except: { category: ' / > ' } }, /^scope\.except\.category is blank/],
    [{ sku: 1234 }, /^scope\.sku must be text, not 1234/],
    [{ sku: '价'.repeat(81) }, /longer than 240 bytes/],
    [{ tag: 'x'.repeat(501) }, /longer than 500 characters/],
    [{ tag: '\ud800' }, /not valid Unicode/],
    [{ channel: 'a:b' }, /must not contain ":"/],
    [{ sku: Array(LIMITS.scopeValues + 1).fill('1') }, /the limit is 200000/],
  ]) {
    t.throws(() => parseScope(input), { code: 'invalid_request', message });
  }
});
