import type { SettingInput } from '../../schemas/setting.js';
import {
  BASE_CURRENCY,
  BRANDS,
  CATEGORIES,
  type Catalogue,
  channelName,
  countryOf,
  skuOf,
} from './catalogue.js';
import { drawBelow, shuffle } from './random.js';

interface Market {
  currency: string;
  /** Units for one euro. */
  rate: number;
  rounding: { step: string; ending?: string; mode: 'up' | 'down' | 'nearest' };
}

const NINETY_NINE = { step: '1', ending: '0.99', mode: 'nearest' } as const;
const WHOLE = { step: '1', mode: 'nearest' } as const;
const EURO: Market = { currency: 'EUR', rate: 1, rounding: NINETY_NINE };
const MARKETS: Record<string, Market> = {
  tr: { currency: 'TRY', rate: 48.2175, rounding: { step: '10', ending: '9.90', mode: 'up' } },
  gb: { currency: 'GBP', rate: 0.8642, rounding: { step: '0.50', ending: '0.49', mode: 'nearest' } },
  jp: { currency: 'JPY', rate: 172.31, rounding: { step: '10', mode: 'down' } },
  pl: { currency: 'PLN', rate: 4.2563, rounding: NINETY_NINE },
  se: { currency: 'SEK', rate: 11.0845, rounding: WHOLE },
  ch: { currency: 'CHF', rate: 0.9371, rounding: { step: '0.05', mode: 'nearest' } },
  cz: { currency: 'CZK', rate: 24.467, rounding: { step: '10', ending: '9', mode: 'up' } },
  kw: { currency: 'KWD', rate: 0.3569, rounding: { step: '0.05', mode: 'up' } },
  ro: { currency: 'RON', rate: 5.0712, rounding: NINETY_NINE },
  dk: { currency: 'DKK', rate: 7.4638, rounding: { step: '1', ending: '0.95', mode: 'nearest' } },
  no: { currency: 'NOK', rate: 11.7655, rounding: WHOLE },
  sa: { currency: 'SAR', rate: 4.3819, rounding: WHOLE },
  ae: { currency: 'AED', rate: 4.2913, rounding: WHOLE },
  ca: { currency: 'CAD', rate: 1.6127, rounding: NINETY_NINE },
};

/** The rate that every market's prices go through: directly for the euro, and crossed for the others. */
export function mainRate(rate: string): SettingInput {
  return {
    type: 'exchangeRate',
    scope: {},
    name: 'Dollar to euro',
    from: BASE_CURRENCY,
    to: EURO.currency,
    rate,
  };
}
export const FIRST_RATE = '0.8571';

export function marketOf(channel: number): Market {
  return MARKETS[countryOf(channel)] ?? EURO;
}

/** About so many euros, in whole units of the channel's currency. */
function money(channel: number, euros: number): { amount: string; currency: string } {
  const { rate, currency } = marketOf(channel);
  return { amount: String(Math.ceil(euros * rate)), currency };
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function percent(least: number, most: number, stream: number, index: number): string {
  return String(least + drawBelow(2 * (most - least) + 1, stream, index) / 2);
}

/** What any catalogue needs before it can be sold: rates, currencies and rounding. */
function currencySettings({ channels }: Catalogue): SettingInput[] {
  const markets = [...new Set(times(channels, marketOf))];
  return [
    mainRate(FIRST_RATE),
    ...markets
      .filter((market) => market !== EURO)
      .map(
        ({ currency, rate }): SettingInput => ({
          type: 'exchangeRate',
          scope: {},
          from: EURO.currency,
          to: currency,
          rate: String(rate),
        }),
      ),
    ...markets.map(
      ({ currency, rounding }): SettingInput => ({ type: 'rounding', scope: {}, currency, ...rounding }),
    ),
    ...times<SettingInput>(channels, (index) => ({
      type: 'currency',
      scope: { channel: channelName(index) },
      currency: marketOf(index).currency,
    })),
  ];
}

function channelSettings(index: number): SettingInput[] {
  const channel = channelName(index);
  return [
    { type: 'tax', scope: { channel }, percent: percent(10, 25, 20, index) },
    { type: 'markup', scope: { channel }, percent: percent(15, 35, 21, index) },
    { type: 'fee', scope: { channel }, ...money(index, 1) },
    { type: 'fee', scope: { channel, tag: 'bulky' }, ...money(index, 6) },
    { type: 'tax', scope: { channel, category: 'Books' }, percent: percent(0, 9, 22, index) },
  ];
}

/** Settings for brands, categories and single products, none of which repeats a type and scope. */
function assortmentSettings(catalogue: Catalogue): SettingInput[] {
  const channelAt = (index: number): number => index % catalogue.channels;
  const distinct = (names: string[], stream: number): ((index: number) => string) => {
    const shuffled = shuffle(names.length, stream);
    return (index) => names[shuffled(index)];
  };
  const brand = distinct(BRANDS, 30);
  const shelf = distinct(CATEGORIES, 40);
  const aisle = distinct([...new Set(CATEGORIES.map((category) => category.replace(/\/[^/]*$/, '')))], 50);
  const inChannel = (index: number): { channel: string } => ({ channel: channelName(channelAt(index)) });
  const products = Math.min(catalogue.products, 150);
  const product = shuffle(catalogue.products, 60);
  return [
    { type: 'floor', scope: {}, percent: '8' },
    { type: 'discount', scope: { tag: 'clearance' }, percent: '15', stack: true },
    ...times<SettingInput>(40, (n) => ({
      type: 'markup',
      scope: { category: aisle(n) },
      percent: percent(10, 45, 70, n),
    })),
    ...times<SettingInput>(150, (n) => ({
      type: 'markup',
      scope: { category: shelf(n) },
      percent: percent(10, 60, 71, n),
    })),
    ...times<SettingInput>(100, (n) => ({
      type: 'discount',
      scope: { category: shelf(n + 100) },
      percent: percent(5, 25, 72, n),
    })),
    ...times<SettingInput>(300, (n) => ({
      type: 'discount',
      scope: { brand: brand(n + 300) },
      percent: percent(5, 40, 73, n),
    })),
    ...times<SettingInput>(50, (n) => ({
      type: 'floor',
      scope: { brand: brand(n + 550) },
      percent: percent(15, 30, 74, n),
    })),
    ...times<SettingInput>(200, (n) => ({
      type: 'markup',
      scope: { ...inChannel(n), brand: brand(n + 400) },
      percent: percent(5, 50, 75, n),
    })),
    ...times<SettingInput>(100, (n) => ({
      type: 'discount',
      scope: { ...inChannel(n), brand: brand(n + 560) },
      ...money(channelAt(n), 2),
    })),
    ...times<SettingInput>(20, (n) => ({
      type: 'exclusion',
      scope: { ...inChannel(n), brand: brand(n + 4000) },
    })),
    ...times<SettingInput>(products, (n) => {
      const scope = { ...inChannel(n), sku: skuOf(catalogue, product(n)) };
      const { amount, currency } = money(channelAt(n), 20 + n);
      if (n % 3 === 0) return { type: 'discount', scope, salePrice: amount, currency };
      return { type: 'fixedPrice', scope, amount, currency, final: n % 3 === 1 };
    }),
  ];
}

const SETTING_COUNT = 2000;

/** 2,000 settings of every type (more where the channels alone need more). The first is the main rate. */
export function settingsOf(catalogue: Catalogue): SettingInput[] {
  const settings = [
    ...currencySettings(catalogue),
    ...times(catalogue.channels, channelSettings).flat(),
    ...assortmentSettings(catalogue),
  ];
  const brand = shuffle(BRANDS.length, 30);
  const brandMarkups = times<SettingInput>(Math.max(0, SETTING_COUNT - settings.length), (n) => ({
    type: 'markup',
    scope: { brand: BRANDS[brand(n)] },
    percent: percent(5, 70, 76, n),
  }));
  return [...settings, ...brandMarkups];
}
