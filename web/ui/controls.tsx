import type { ComponentChildren, InputHTMLAttributes, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { isReadOnly } from '../api/session.js';
import { useStore } from '../store.js';

interface ButtonProps {
  kind?: 'primary' | 'danger';
  /** Without it, the button submits its form. */
  onClick?: () => void;
  disabled?: boolean;
  /** A read-only token cannot use it. */
  writes?: boolean;
  children: ComponentChildren;
}

/** A disabled one stays focusable, so that the keyboard keeps its place while a request runs. */
export function Button({ kind, onClick, disabled, writes, children }: ButtonProps): VNode {
  const forbidden = useStore(isReadOnly) && writes;
  const inert = Boolean(disabled || forbidden);
  return (
    <button
      type={onClick ? 'button' : 'submit'}
      class={`button ${kind ?? ''}`}
      aria-disabled={inert}
      title={forbidden ? 'This token is read-only' : undefined}
      onClick={(event) => (inert ? event.preventDefault() : onClick?.())}
    >
      {children}
    </button>
  );
}

interface FormProps {
  onSubmit: () => void;
  /** Only its button submits it: a stray Enter in a field must not reprice a catalogue. */
  deliberate?: boolean;
  children: ComponentChildren;
}

function ignoreEnterInFields(event: KeyboardEvent): void {
  if (event.key === 'Enter' && event.target instanceof HTMLInputElement) event.preventDefault();
}

export function Form({ onSubmit, deliberate, children }: FormProps): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form class="stack" onSubmit={submit} onKeyDown={deliberate ? ignoreEnterInFields : undefined}>
      {children}
    </form>
  );
}

interface Binding<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

/** Ties controls to the members of one form. */
export function binder<Values>(
  form: Values,
  onChange: (form: Values) => void,
): <Name extends keyof Values>(name: Name) => Binding<Values[Name]> {
  return (name) => ({ value: form[name], onChange: (value) => onChange({ ...form, [name]: value }) });
}

interface ControlProps<Value> extends Binding<Value> {
  label: string;
  hint?: string;
}

interface FieldProps {
  label: string;
  hint?: string;
  children: (attributes: { id: string; 'aria-describedby': string | undefined }) => ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Suggestions({ id, values }: { id: string; values: readonly string[] }): VNode {
  return (
    <datalist id={id}>
      {values.map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}

interface TextFieldProps extends ControlProps<string> {
  type?: 'text' | 'search' | 'password' | 'date' | 'time' | 'number';
  placeholder?: string;
  required?: boolean;
  pattern?: string;
  suggestions?: readonly string[];
}

export function TextField({ label, hint, onChange, suggestions, ...input }: TextFieldProps): VNode {
  const listId = useId();
  return (
    <Field label={label} hint={hint}>
      {(attributes) => (
        <>
          <input
            {...({ ...attributes, ...input, list: suggestions && listId } as InputHTMLAttributes)}
            dir="auto"
            autocomplete="off"
            spellcheck={false}
            onInput={(event) => onChange(event.currentTarget.value)}
          />
          {suggestions && <Suggestions id={listId} values={suggestions} />}
        </>
      )}
    </Field>
  );
}

interface SelectProps<Value> extends ControlProps<Value> {
  options: readonly (readonly [value: Value, label: string])[];
}

export function Select<Value extends string>({
  options,
  value,
  onChange,
  ...field
}: SelectProps<Value>): VNode {
  return (
    <Field {...field}>
      {(attributes) => (
        <select
          {...attributes}
          value={value}
          onChange={(event) => onChange(event.currentTarget.value as Value)}
        >
          {options.map(([option, label]) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({ label, hint, value, onChange }: ControlProps<boolean>): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

export function CurrencyField(props: Omit<TextFieldProps, 'suggestions'>): VNode {
  return <TextField {...props} suggestions={Intl.supportedValuesOf('currency')} />;
}
