import { SCOPE_KEYS } from '../../schemas/scope.js';
import type { Setting } from '../../schemas/setting.js';
import { fold } from '../pricing/fold.js';

function searchedText(setting: Setting): string {
  const { name, set, scope } = setting;
  const texts = [name, set, 'currency' in setting ? setting.currency : ''];
  if (setting.type === 'exchangeRate') texts.push(setting.from, setting.to);
  for (const conditions of scope.except ? [scope, scope.except] : [scope]) {
    for (const key of SCOPE_KEYS) {
      const values = conditions[key];
      if (values) texts.push(typeof values === 'string' ? values : values.join('\n'));
    }
  }
  return texts.join('\n');
}

/** Whether a setting has this id, or has this text in its name, its set's name, a currency or its scope. */
export function settingSearch(text: string): (setting: Setting) => boolean {
  const sought = fold(text);
  return (setting) =>
    sought === '' || String(setting.id) === sought || fold(searchedText(setting)).includes(sought);
}
