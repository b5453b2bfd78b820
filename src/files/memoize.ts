import { TextMap } from '../text-map.js';

const MAX_CHARACTERS = 4_000_000;
/** What an entry costs beside its text, in characters. */
const ENTRY_OVERHEAD = 32;

/** A copy that stands alone. A slice of a string keeps all of that string in memory. */
export function detached<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

/**
 * Works out each distinct text once, in bounded memory. It forgets everything when full: on this
 * path, an LRU's bookkeeping would cost as much as the work that it saves.
 */
export function memoize<Value>(compute: (text: string) => Value): (text: string) => Value {
  let entries = new TextMap<Value>();
  let characters = 0;
  return (text) => {
    const known = entries.get(text);
    if (known !== undefined) return known;
    const key = detached(text);
    const value = compute(key);
    characters += key.length + ENTRY_OVERHEAD;
    if (characters > MAX_CHARACTERS) {
      entries = new TextMap();
      characters = 0;
    }
    entries.add(key, value);
    return value;
  };
}
