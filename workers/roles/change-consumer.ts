import { SubmissionEvent } from '../../schemas/events.js';
import { consumePriceChanges } from '../../src/changes/consume-price-changes.js';
import { consumeSubmissions } from '../../src/changes/consume-submissions.js';
import { withHotBlocks } from '../../src/changes/hot-blocks.js';
import type { Engine } from '../../src/engine.js';
import { consumeEvents } from '../../src/events.js';
import type { Subscription } from '../../src/ports.js';

/** Applies price changes: those that the API submits, and those that other systems write to their topic. */
export async function start(plainEngine: Engine): Promise<Subscription> {
  const engine = withHotBlocks(plainEngine);
  const subscriptions = await Promise.all([
    consumeEvents(engine, {
      topic: 'submissions',
      group: 'change-consumer',
      schema: SubmissionEvent,
      maxBatch: 256,
      handle: (batch) => consumeSubmissions(engine, batch),
    }),
    engine.bus.subscribe({
      topic: 'price-changes',
      group: 'price-change-consumer',
      maxBatch: 50_000,
      handle: (batch) => consumePriceChanges(engine, batch),
    }),
  ]);
  return {
    async stop() {
      await Promise.all(subscriptions.map((subscription) => subscription.stop()));
    },
  };
}
