import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Scope, ScopeKey } from '../../schemas/scope.js';
import { useChannelNames } from '../api/use-channels.js';
import { ValuesField } from '../ui/values-field.js';
import { KEY_LABELS, KEYS, valuesOf } from './scope-summary.js';

type Conditions = Omit<Scope, 'except'>;

/** The API refuses an empty list, so a key without values goes. */
function withValues<Given extends Conditions>(conditions: Given, key: ScopeKey, values: string[]): Given {
  const changed = { ...conditions, [key]: values };
  if (values.length === 0) delete changed[key];
  return changed;
}

export function ScopeEditor({ scope, onChange }: { scope: Scope; onChange: (scope: Scope) => void }): VNode {
  const channels = useChannelNames();
  const { except = {}, ...included } = scope;
  const [startsOpen] = useState(Object.keys(except).length > 0);

  function setExcept(key: ScopeKey, values: string[]): void {
    const changed = withValues(except, key, values);
    onChange(Object.keys(changed).length === 0 ? included : { ...included, except: changed });
  }

  return (
    <fieldset class="stack">
      <legend>Applies to</legend>
      <small>
        A price must match each field that you fill. Press Enter after a value, or paste a column.
      </small>
      <div class="fields">
        {KEYS.map((key) => (
          <ValuesField
            key={key}
            label={KEY_LABELS[key]}
            placeholder="All"
            values={valuesOf(scope, key)}
            suggestions={key === 'channel' ? channels : undefined}
            onChange={(values) => onChange(withValues(scope, key, values))}
          />
        ))}
      </div>
      <details open={startsOpen}>
        <summary>Exceptions</summary>
        <div class="fields">
          {KEYS.map((key) => (
            <ValuesField
              key={key}
              label={`Except ${key === 'sku' ? KEY_LABELS[key] : KEY_LABELS[key].toLowerCase()}`}
              placeholder="None"
              values={valuesOf(except, key)}
              suggestions={key === 'channel' ? channels : undefined}
              onChange={(values) => setExcept(key, values)}
            />
          ))}
        </div>
      </details>
    </fieldset>
  );
}
