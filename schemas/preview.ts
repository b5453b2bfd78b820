import { type Static, Type } from '@sinclair/typebox';
import { SettingInput } from './setting.js';

const DecimalOrNull = Type.Union([Type.String(), Type.Null()]);
const NumberOrNull = Type.Union([Type.Number(), Type.Null()]);

const ProposedSetting = Type.Union(
  SettingInput.anyOf.map((variant) =>
    Type.Object(
      { id: Type.Optional(Type.Integer({ description: 'Makes it an edit.' })), ...variant.properties },
      { additionalProperties: false, title: variant.title },
    ),
  ),
);

export const PreviewRequest = Type.Object(
  {
    settings: Type.Optional(Type.Array(ProposedSetting)),
    remove: Type.Optional(Type.Array(Type.Integer(), { description: 'Ids of settings to remove.' })),
    set: Type.Optional(Type.String({ description: 'The name of the set that `settings` would replace.' })),
    campaign: Type.Optional(
      Type.Union(
        [
          Type.String(),
          Type.Object({ id: Type.Optional(Type.String()), settings: Type.Array(SettingInput) }),
        ],
        { description: "A saved campaign's id, or a campaign (with `id`, an edit), as if it started now." },
      ),
    ),
  },
  { additionalProperties: false },
);
export interface PreviewRequest {
  settings?: (SettingInput & { id?: number })[];
  remove?: number[];
  set?: string;
  campaign?: string | { id?: string; settings: SettingInput[] };
}

export const PreviewQuery = Type.Object(
  {
    format: Type.Optional(
      Type.Union([Type.Literal('json'), Type.Literal('csv')], {
        description: '`csv` streams every price that would change.',
      }),
    ),
    sample: Type.Optional(
      Type.Boolean({ description: 'Above 200,000 prices, check a sample as the guard does. JSON only.' }),
    ),
  },
  { additionalProperties: false },
);
export type PreviewQuery = Static<typeof PreviewQuery>;

const Outcome = Type.Object({
  status: Type.Union([Type.Literal('priced'), Type.Literal('excluded'), Type.Literal('unpriced')]),
  currency: Type.String(),
  price: DecimalOrNull,
  regularPrice: DecimalOrNull,
});
export type Outcome = Static<typeof Outcome>;

export const PriceMove = Type.Object({
  channel: Type.String(),
  sku: Type.String(),
  before: Outcome,
  after: Outcome,
  percent: Type.Union(NumberOrNull.anyOf, {
    description: 'To 2 decimals. Null from zero, between currencies, and where either side has no price.',
  }),
});
export type PriceMove = Static<typeof PriceMove>;

export const PreviewCounts = Type.Object({
  total: Type.Integer({ description: "Prices in the change's scope. It may be an estimate if `sampled`." }),
  checked: Type.Integer({ description: 'Those that the other counts are of: all, unless `sampled`.' }),
  changed: Type.Integer({ description: 'Another status, currency, price or regular price.' }),
  rose: Type.Integer(),
  fell: Type.Integer(),
  reachedFloor: Type.Integer({ description: 'Held up by a floor, and not before.' }),
  underCost: Type.Integer({ description: 'Under cost with its fee and tax, and not before.' }),
  lostPrice: Type.Integer({ description: 'Priced before, and now excluded or unpriced.' }),
  gainedPrice: Type.Integer(),
  changedCurrency: Type.Integer(),
});
export type PreviewCounts = Static<typeof PreviewCounts>;

export const HistogramBin = Type.Object(
  { from: Type.Number(), to: NumberOrNull, count: Type.Integer() },
  { description: 'Moves between two percents. A move on a boundary counts in the bin nearer to zero.' },
);
export type HistogramBin = Static<typeof HistogramBin>;

export const PreviewWarning = Type.Object({
  code: Type.Union([Type.Literal('matches_nothing'), Type.Literal('never_wins')]),
  index: Type.Integer({ description: "The setting's position in the request, from 0." }),
  message: Type.String(),
});
export type PreviewWarning = Static<typeof PreviewWarning>;

export const Objection = Type.Object({
  code: Type.Union([
    Type.Literal('large_move'),
    Type.Literal('rate_move'),
    Type.Literal('unpriced'),
    Type.Literal('channel_excluded'),
  ]),
  message: Type.String(),
  examples: Type.Array(PriceMove),
});
export type Objection = Static<typeof Objection>;

/** Also the `impact` member of the guard's 409. */
export const Preview = Type.Object({
  revision: Type.Integer({ description: 'The revision that the change is compared with.' }),
  sampled: Type.Boolean(),
  prices: PreviewCounts,
  histogram: Type.Array(HistogramBin),
  largestRises: Type.Array(PriceMove),
  largestFalls: Type.Array(PriceMove),
  warnings: Type.Array(PreviewWarning),
  objections: Type.Array(Objection, { description: 'Why the guard would refuse it. Empty if it would not.' }),
});
export type Preview = Static<typeof Preview>;
