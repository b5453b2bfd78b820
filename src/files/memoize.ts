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
  const entries = new Map<string, { text: string; value: Value }>();
  let characters = 0;
  let last: { text: string; value: Value } | undefined;
  return (text) => {
    // Neighbouring rows often agree, and comparing is cheaper than hashing.
    if (last?.text === text) return last.value;
    last = entries.get(text);
    if (last !== undefined) return last.value;
    const key = detached(text);
    last = { text: key, value: compute(key) };
    characters += key.length + ENTRY_OVERHEAD;
    if (characters > MAX_CHARACTERS) {
      entries.clear();
      characters = 0;
    }
    entries.set(key, last);
    return last.value;
  };
}
