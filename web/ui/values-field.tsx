import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { countOf, formatCount } from '../format.js';
import { Field, Suggestions } from './controls.js';

const SHOWN = 12;

interface ValuesFieldProps {
  label: string;
  placeholder?: string;
  values: string[];
  suggestions?: readonly string[];
  onChange: (values: string[]) => void;
}

/** A list of values, typed one by one or pasted as a spreadsheet's column. Only a few are ever drawn. */
export function ValuesField({ label, placeholder, values, suggestions, onChange }: ValuesFieldProps): VNode {
  const listId = useId();
  const [typed, setTyped] = useState('');
  const [sought, setSought] = useState('');
  const isLong = values.length > SHOWN;
  const needle = isLong ? sought.trim().toLowerCase() : '';
  const matching = needle ? values.filter((value) => value.toLowerCase().includes(needle)) : values;

  function add(text: string): void {
    const added = text.split(/[\t\r\n]+/).flatMap((value) => value.trim() || []);
    if (added.length > 0) onChange([...new Set(values.concat(added))]);
    setTyped('');
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    add(typed);
  }

  function onPaste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData('text') ?? '';
    if (!/[\t\r\n]/.test(text)) return;
    event.preventDefault();
    add(`${typed}\n${text}`);
  }

  function remove(inputId: string, rest: string[]): void {
    onChange(rest);
    document.getElementById(inputId)?.focus();
  }

  return (
    <Field label={label}>
      {(attributes) => (
        <>
          <div class="values">
            {matching.slice(0, SHOWN).map((value) => (
              <span class="chip" key={value}>
                <bdi>{value}</bdi>
                <button
                  type="button"
                  aria-label={`Remove ${value}`}
                  onClick={() =>
                    remove(
                      attributes.id,
                      values.filter((other) => other !== value),
                    )
                  }
                >
                  ×
                </button>
              </span>
            ))}
            {matching.length > SHOWN && <small>and {formatCount(matching.length - SHOWN)} more</small>}
            <input
              {...attributes}
              dir="auto"
              autocomplete="off"
              list={listId}
              value={typed}
              placeholder={values.length === 0 ? placeholder : undefined}
              onInput={(event) => setTyped(event.currentTarget.value)}
              onKeyDown={onKeyDown}
              onPaste={onPaste}
              // What was typed and left must count, or the scope would be wider than it looks.
              onBlur={() => add(typed)}
            />
            <Suggestions id={listId} values={suggestions ?? []} />
          </div>
          {isLong && (
            <div class="values-tools">
              <input
                type="search"
                dir="auto"
                aria-label={`Find among ${countOf(values.length, 'value')}`}
                placeholder={`Find among ${countOf(values.length, 'value')}`}
                value={sought}
                onInput={(event) => setSought(event.currentTarget.value)}
                onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
              />
              <button type="button" class="button" onClick={() => remove(attributes.id, [])}>
                Clear all
              </button>
            </div>
          )}
        </>
      )}
    </Field>
  );
}
