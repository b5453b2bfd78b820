import type { Scope } from '../../schemas/scope.js';
import type { SettingDraft, SettingType } from '../../schemas/setting.js';

export type DiscountKind = 'percent' | 'amount' | 'salePrice';
export type ValueName = DiscountKind | 'currency' | 'from' | 'to' | 'rate' | 'step' | 'ending';
type FieldName = ValueName | 'mode' | 'final' | 'stack';

/** What the form holds. It keeps the fields of every type, so that trying another type loses nothing. */
export interface SettingForm extends Record<ValueName | 'name' | 'priority' | 'mode', string> {
  type: SettingType;
  discountKind: DiscountKind;
  final: boolean;
  stack: boolean;
  scope: Scope;
}

export const TYPES: Record<SettingType, { label: string; hint: string; fields: FieldName[] }> = {
  discount: { label: 'Discount', hint: 'Lowers the regular price.', fields: ['currency', 'stack'] },
  markup: { label: 'Markup', hint: 'A percent on the base price.', fields: ['percent'] },
  fixedPrice: {
    label: 'Fixed price',
    hint: 'The regular price as shoppers see it.',
    fields: ['amount', 'currency', 'final'],
  },
  floor: { label: 'Floor', hint: 'The least markup on cost, whatever the discount.', fields: ['percent'] },
  fee: { label: 'Fee', hint: 'Shipping or handling, before tax.', fields: ['amount', 'currency'] },
  tax: { label: 'Tax', hint: 'A percent on the price with its markup and fee.', fields: ['percent'] },
  rounding: {
    label: 'Rounding',
    hint: 'A step of 1 with an ending of 0.99 gives 18.99, 19.99 and so on.',
    fields: ['currency', 'mode', 'step', 'ending'],
  },
  currency: { label: 'Selling currency', hint: 'The currency that shoppers pay in.', fields: ['currency'] },
  exchangeRate: {
    label: 'Exchange rate',
    hint: 'It serves both directions.',
    fields: ['from', 'to', 'rate'],
  },
  exclusion: { label: 'Exclusion', hint: 'Takes prices off sale.', fields: [] },
};

export const TYPE_OPTIONS = Object.entries(TYPES).map(
  ([type, { label }]) => [type as SettingType, label] as const,
);

export const BLANK_FORM: SettingForm = {
  type: 'discount',
  discountKind: 'percent',
  name: '',
  priority: '',
  percent: '',
  amount: '',
  salePrice: '',
  currency: '',
  from: '',
  to: '',
  rate: '',
  step: '',
  ending: '',
  mode: 'nearest',
  final: false,
  stack: false,
  scope: {},
};

export function fieldsOf({ type, discountKind }: SettingForm): FieldName[] {
  return type === 'discount' ? [discountKind, ...TYPES.discount.fields] : TYPES[type].fields;
}

export function isRequired({ type, discountKind }: SettingForm, field: FieldName): boolean {
  if (field === 'currency' && type === 'discount') return discountKind !== 'percent';
  return field !== 'ending' && field !== 'final' && field !== 'stack';
}

export function formOf(setting: SettingDraft): SettingForm {
  const discountKind = 'salePrice' in setting ? 'salePrice' : 'amount' in setting ? 'amount' : 'percent';
  return { ...BLANK_FORM, ...setting, discountKind, priority: String(setting.priority ?? '') };
}

/** Undefined while a required field is blank. The server checks the values, and its messages are shown. */
export function draftOf(form: SettingForm): SettingDraft | undefined {
  const draft: Record<string, unknown> = { type: form.type, scope: form.scope };
  for (const field of fieldsOf(form)) {
    const given = form[field];
    const value = typeof given === 'string' ? given.trim() : given;
    if (value) draft[field] = value;
    else if (isRequired(form, field)) return undefined;
  }
  if (form.name.trim()) draft.name = form.name.trim();
  if (form.priority) draft.priority = Number(form.priority);
  return draft as SettingDraft;
}
