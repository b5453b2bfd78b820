import type { Clock } from './clock.js';

/** Shares one read among all callers for `maxAge` milliseconds, unless it failed or one asks for a fresh one. */
export function recently<Value>(
  clock: Clock,
  maxAge: number,
  read: () => Promise<Value>,
): (fresh?: boolean) => Promise<Value> {
  let last: { at: number; value: Promise<Value> } | undefined;
  return (fresh = false) => {
    if (fresh || !last || Math.abs(clock.now() - last.at) >= maxAge) {
      const current = { at: clock.now(), value: read() };
      current.value.catch(() => {
        if (last === current) last = undefined;
      });
      last = current;
    }
    return last.value;
  };
}
