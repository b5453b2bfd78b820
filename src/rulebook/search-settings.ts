import { SCOPE_KEYS } from '../../schemas/scope.js';
import type { Setting } from '../../schemas/setting.js';
import { fold } from '../pricing/fold.js';

function searchedText({ name, set, scope, ...fields }: Setting): string {
  const values = SCOPE_KEYS.flatMap((key) => [scope[key], scope.except?.[key]]);
  const currencies =
    'from' in fields ? [fields.from, fields.to] : 'currency' in fields ? [fields.currency] : [];
  return [name, set, ...currencies, ...values].flat().join('\n');
}

/** Whether a setting has this id, or has this text in its name, its set's name, a currency or its scope. */
export function settingSearch(text: string): (setting: Setting) => boolean {
  const sought = fold(text);
  return (setting) =>
    sought === '' || String(setting.id) === sought || fold(searchedText(setting)).includes(sought);
}
