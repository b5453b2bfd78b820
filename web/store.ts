import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that outlives any one page, and that code outside components may set. */
export interface Store<Value> {
  get(): Value;
  set(value: Value): void;
  listeners: Set<(value: Value) => void>;
}

export function createStore<Value>(initial: Value): Store<Value> {
  let current = initial;
  const listeners = new Set<(value: Value) => void>();
  return {
    listeners,
    get: () => current,
    set(value: Value): void {
      current = value;
      for (const listener of listeners) listener(value);
    },
  };
}

export function useStore<Value>(store: Store<Value>): Value {
  const [value, setValue] = useState(store.get());
  useLayoutEffect(() => {
    store.listeners.add(setValue);
    setValue(store.get());
    return () => void store.listeners.delete(setValue);
  }, [store]);
  return value;
}
