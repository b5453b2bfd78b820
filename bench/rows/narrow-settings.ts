import {
  BRANDS,
  CATEGORIES,
  type Catalogue,
  catalogueOf,
  channelName,
  skuOf,
} from '../../cli/demo/catalogue.js';
import { FIRST_RATE, mainRate, marketOf, times } from '../../cli/demo/catalogue-settings.js';
import { drawBelow } from '../../cli/demo/random.js';
import type { Scope } from '../../schemas/scope.js';
import type { SettingInput } from '../../schemas/setting.js';
import { type Group, restart } from '../bench.js';

/** A markup or a discount on one SKU, one brand in one channel, or one brand's shelf. */
function narrowSetting(catalogue: Catalogue, serial: number): SettingInput {
  const channel = channelName(drawBelow(catalogue.channels, 130, serial));
  const brand = BRANDS[drawBelow(BRANDS.length, 131, serial)];
  const sku = skuOf(catalogue, drawBelow(catalogue.products, 132, serial));
  const category = CATEGORIES[drawBelow(CATEGORIES.length, 133, serial)];
  const scopes: Scope[] = [{ sku }, { channel, sku }, { channel, brand }, { brand, category }];
  const type = drawBelow(2, 134, serial) === 0 ? 'markup' : 'discount';
  return { type, scope: scopes[serial % scopes.length], percent: String(1 + drawBelow(40, 135, serial)) };
}

/** The same job under 20 settings and under 25,000, of which all are narrow but the three that sell everything in euros. */
export const narrowSettings: Group = {
  name: 'settings',
  rows: ['20-settings', '25000-settings'],
  run: (bench) => {
    const catalogue = catalogueOf(bench.options.prices);
    const { currency, rounding } = marketOf(0);
    const needed: SettingInput[] = [
      mainRate(FIRST_RATE),
      { type: 'currency', scope: {}, currency },
      { type: 'rounding', scope: {}, currency, ...rounding },
    ];
    const all = [...needed, ...times(25_000 - needed.length, (serial) => narrowSetting(catalogue, serial))];
    return bench.withEmbedded(
      catalogue,
      async (installation) => {
        await restart(installation);
        await bench.row('20-settings', 'the rate job under 20 settings', () => installation.timeRateJob());
        await bench.row('25000-settings', 'the rate job under 25,000 narrow settings', async () => {
          await installation.completion((await installation.addSettings(all.slice(20))).job);
          await restart(installation);
          return installation.timeRateJob();
        });
      },
      all.slice(0, 20),
    );
  },
};
