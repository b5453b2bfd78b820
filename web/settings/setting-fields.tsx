import type { VNode } from 'preact';
import { labelOf } from '../format.js';
import { binder, Checkbox, CurrencyField, Select, TextField } from '../ui/controls.js';
import { ScopeEditor } from './scope-editor.js';
import { fieldsOf, isRequired, type SettingForm, TYPE_OPTIONS, TYPES } from './setting-form.js';

const DISCOUNT_KINDS = [
  ['percent', 'A percent off'],
  ['amount', 'An amount off'],
  ['salePrice', 'A sale price'],
] as const;

const MODES = [
  ['nearest', 'To the nearest'],
  ['up', 'Up'],
  ['down', 'Down'],
] as const;

const FLAGS = {
  final: { label: 'Contract price', hint: 'No discount or floor applies to it.' },
  stack: { label: 'Stack', hint: 'Applies on top of other discounts, and does not compete with them.' },
};

interface SettingFieldsProps {
  form: SettingForm;
  onChange: (form: SettingForm) => void;
}

export function SettingFields({ form, onChange }: SettingFieldsProps): VNode {
  const bind = binder(form, onChange);
  const controls = fieldsOf(form).map((name) => {
    if (name === 'final' || name === 'stack') return <Checkbox key={name} {...FLAGS[name]} {...bind(name)} />;
    if (name === 'mode')
      return <Select<string> key={name} label="Direction" options={MODES} {...bind(name)} />;
    const Control = name === 'currency' || name === 'from' || name === 'to' ? CurrencyField : TextField;
    const required = isRequired(form, name);
    const placeholder = required ? undefined : name === 'currency' ? 'Any' : 'None';
    return (
      <Control
        key={name}
        label={labelOf(name)}
        required={required}
        placeholder={placeholder}
        {...bind(name)}
      />
    );
  });

  return (
    <>
      <div class="fields">
        <Select label="Type" hint={TYPES[form.type].hint} options={TYPE_OPTIONS} {...bind('type')} />
        {form.type === 'discount' && (
          <Select label="Kind" options={DISCOUNT_KINDS} {...bind('discountKind')} />
        )}
        {controls}
      </div>
      <ScopeEditor scope={form.scope} onChange={bind('scope').onChange} />
      <div class="fields">
        <TextField label="Name" placeholder="Optional" {...bind('name')} />
        <TextField
          label="Priority"
          type="number"
          placeholder="0"
          hint="The higher wins among settings of a type."
          {...bind('priority')}
        />
      </div>
    </>
  );
}
