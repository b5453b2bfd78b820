import t from 'tap';
import { catalogueCsv, catalogueOf, indexOf, priceAt } from '../../cli/demo/catalogue.js';
import { settingsOf } from '../../cli/demo/catalogue-settings.js';
import { SETTING_TYPES } from '../../schemas/setting.js';
import { parseSetting } from '../../src/rulebook/parse-setting.js';

t.test(
  'the full catalogue has 35 channels of 2M prices and 2,000 valid settings of every type',
  async (t) => {
    const catalogue = catalogueOf(70_000_000);
    const settings = settingsOf(catalogue).map((setting) => parseSetting(setting));
    t.same(catalogue, { channels: 35, products: 2_000_000 });
    t.equal(settings.length, 2000);
    t.same(new Set(settings.map(({ type }) => type)), new Set(SETTING_TYPES));
  },
);

t.test('the CSV names every price once, out of order', async (t) => {
  const catalogue = { channels: 41, products: 53 };
  const rows = [...catalogueCsv(catalogue)].join('').trim().split('\n').slice(1);
  const indexes = rows.map((row) => indexOf(catalogue, ...(row.split(',') as [string, string])));
  const inOrder = Array.from({ length: 41 * 53 }, (_, index) => index);
  t.notSame(indexes, inOrder);
  t.same(
    indexes.toSorted((first, second) => first - second),
    inOrder,
  );
  t.equal(rows[7].split(',')[2], priceAt(catalogue, indexes[7]).basePrice);
});
