import { type Static, type TProperties, type TSchema, Type } from '@sinclair/typebox';
import { Scope } from './scope.js';

export const SETTING_TYPES = [
  'currency',
  'exchangeRate',
  'markup',
  'fee',
  'tax',
  'rounding',
  'fixedPrice',
  'discount',
  'floor',
  'exclusion',
] as const;
export type SettingType = (typeof SETTING_TYPES)[number];

export const ROUNDING_MODES = ['up', 'down', 'nearest'] as const;
export type RoundingMode = (typeof ROUNDING_MODES)[number];

const Currency = Type.String({ description: 'An ISO 4217 code.', examples: ['EUR'] });
const DecimalText = Type.String({ description: 'A decimal number.', examples: ['12.5'] });
const DecimalInput = Type.Union([Type.String(), Type.Number()], { description: 'A decimal number.' });

/**
 * Every type of setting, over one kind of decimal. The return types are left to inference because
 * they are the definition that `Setting` is derived from.
 */
function settingSchema<Decimal extends TSchema, Extra extends TProperties>(decimal: Decimal, extra: Extra) {
  const variant = <Name extends SettingType, Fields extends TProperties>(
    type: Name,
    description: string,
    fields: Fields,
  ) =>
    Type.Object(
      {
        ...extra,
        type: Type.Literal(type),
        name: Type.Optional(Type.String()),
        scope: Scope,
        priority: Type.Optional(Type.Integer({ description: 'The higher one wins. The default is 0.' })),
        ...fields,
      },
      { additionalProperties: false, title: type, description },
    );
  return Type.Union([
    variant('currency', 'The selling currency.', { currency: Currency }),
    variant('exchangeRate', '1 `from` is `rate` `to`. It serves both directions.', {
      from: Currency,
      to: Currency,
      rate: decimal,
    }),
    variant('markup', 'A percent on the base price, above -100.', { percent: decimal }),
    variant('fee', 'Shipping or handling, before tax.', { amount: decimal, currency: Currency }),
    variant('tax', 'A percent on the price with its markup and fee.', { percent: decimal }),
    variant('rounding', 'Allows only the prices `k × step + ending`.', {
      currency: Currency,
      step: decimal,
      ending: Type.Optional(decimal),
      mode: Type.Union(ROUNDING_MODES.map((mode) => Type.Literal(mode))),
    }),
    variant('fixedPrice', 'The regular price as shoppers see it. With `final`, a contract price.', {
      amount: decimal,
      currency: Currency,
      final: Type.Optional(Type.Boolean()),
    }),
    variant('discount', 'One of `percent`, `amount` and `salePrice`. The last two need `currency`.', {
      percent: Type.Optional(decimal),
      amount: Type.Optional(decimal),
      salePrice: Type.Optional(decimal),
      currency: Type.Optional(Currency),
      stack: Type.Optional(Type.Boolean()),
    }),
    variant('floor', 'The least markup on cost.', { percent: decimal }),
    variant('exclusion', 'Not for sale.', {}),
  ]);
}

/** A setting as users send it. */
export const SettingInput = settingSchema(DecimalInput, {});
export type SettingInput = Static<typeof SettingInput>;

/** A valid setting that is not in the rulebook yet. */
export const SettingDraft = settingSchema(DecimalText, {});
export type SettingDraft = Static<typeof SettingDraft>;

/** A setting as it is stored and returned. */
export const Setting = settingSchema(DecimalText, {
  id: Type.Integer(),
  set: Type.Optional(Type.String({ description: 'The name of the set that it belongs to.' })),
  campaign: Type.Optional(Type.String({ description: 'The id of the campaign that it belongs to.' })),
});
export type Setting = SettingDraft & { id: number; set?: string; campaign?: string };

export type SettingOf<Name extends SettingType> = Extract<Setting, { type: Name }>;
