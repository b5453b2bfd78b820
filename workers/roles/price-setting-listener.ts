import { RevisionEvent } from '../../schemas/events.js';
import type { Engine } from '../../src/engine.js';
import { isOutage } from '../../src/errors.js';
import { consumeEvents } from '../../src/events.js';
import { planJob } from '../../src/jobs/plan-job.js';
import type { Subscription } from '../../src/ports.js';

/** Turns each revision into a job. */
export function start(engine: Engine): Promise<Subscription> {
  return consumeEvents(engine, {
    topic: 'revisions',
    group: 'price-setting-listener',
    schema: RevisionEvent,
    maxBatch: 16,
    async handle(batch) {
      for (const revision of new Set(batch.map(({ event }) => event.revision))) {
        try {
          await planJob(engine, revision);
        } catch (error) {
          if (isOutage(error)) throw error;
          // Later revisions must not wait behind it. The sweeper announces it again.
          engine.log.error({ err: error, revision }, 'Could not plan a job');
        }
      }
    },
  });
}
