import { type Static, Type } from '@sinclair/typebox';
import { Setting } from './setting.js';

const DecimalOrNull = Type.Union([Type.String(), Type.Null()]);

export const STEP_NAMES = [
  'basePrice',
  'currency',
  'exclusion',
  'exchangeRate',
  'markup',
  'fee',
  'tax',
  'minorUnit',
  'rounding',
  'fixedPrice',
  'floor',
  'discount',
  'discountRounding',
  'discountFloor',
] as const;
export type StepName = (typeof STEP_NAMES)[number];

export const LostSetting = Type.Object({
  setting: Setting,
  reason: Type.String({ description: 'Why the winner came first.' }),
});
export type LostSetting = Static<typeof LostSetting>;

export const ExplanationStep = Type.Object({
  step: Type.Union(STEP_NAMES.map((name) => Type.Literal(name))),
  description: Type.String(),
  value: Type.Union(DecimalOrNull.anyOf, {
    description: 'The amount after this step, shown to at most 8 decimals. Null where it gives none.',
  }),
  currency: Type.String(),
  setting: Type.Optional(Setting),
  lost: Type.Array(LostSetting, { description: 'The first 100 that matched and lost, best first.' }),
  lostCount: Type.Integer(),
});
export type ExplanationStep = Static<typeof ExplanationStep>;

export const Explanation = Type.Object({
  status: Type.Union([Type.Literal('priced'), Type.Literal('excluded'), Type.Literal('unpriced')]),
  currency: Type.String(),
  price: DecimalOrNull,
  regularPrice: DecimalOrNull,
  reason: Type.Optional(Type.String({ description: 'Why it is unpriced.' })),
  steps: Type.Array(ExplanationStep, { description: 'The steps that applied, in order.' }),
  unused: Type.Array(LostSetting, {
    description: 'The first 100 settings that match the price and are in no step, each with the reason.',
  }),
});
export type Explanation = Static<typeof Explanation>;

export const ExplainedPrice = Type.Object({
  channel: Type.String(),
  sku: Type.String(),
  revision: Type.Integer({ description: 'The revision of the rulebook that it was worked out under.' }),
  settled: Type.Boolean({ description: 'False while a job has yet to bring the stored price to this one.' }),
  ...Explanation.properties,
});
export type ExplainedPrice = Static<typeof ExplainedPrice>;
