import type { Subscription } from '../src/ports.js';

export function together(running: readonly Subscription[]): Subscription {
  return {
    async stop() {
      await Promise.all(running.map((subscription) => subscription.stop()));
    },
  };
}
