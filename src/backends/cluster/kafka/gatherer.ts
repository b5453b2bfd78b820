import { setImmediate as nextTurn } from 'node:timers/promises';
import type { EachBatchPayload } from 'kafkajs';
import type { Logger } from 'pino';
import { systemClock } from '../../../clock.js';
import { slices } from '../../../collections.js';
import { messageOf } from '../../../errors.js';
import type { Consumer } from '../../../ports.js';

/** A member also learns of a rebalance only by a heartbeat. */
export const HEARTBEAT_MILLISECONDS: number = 500;
const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 3000;

/**
 * kafkajs hands over a fetch as one call for each partition. This joins those calls into batches that
 * span partitions, and handles one batch at a time. What it leaves unresolved is fetched again.
 */
export class Gatherer {
  private waiting: EachBatchPayload[] = [];
  private round: Promise<void> = Promise.resolve();
  private failures = 0;

  constructor(
    private readonly consumer: Consumer,
    private readonly log: Logger,
    private readonly ending: AbortSignal,
    private readonly topicId: () => Promise<string>,
  ) {}

  take(payload: EachBatchPayload): Promise<void> {
    if (this.waiting.push(payload) === 1) {
      this.round = this.idle()
        .then(() => nextTurn())
        .then(() => this.handleRound(this.waiting.splice(0)));
    }
    return this.round;
  }

  /** Resolves once the batch in hand has been handled. */
  idle(): Promise<void> {
    return this.round.catch(() => undefined);
  }

  private async handleRound(payloads: EachBatchPayload[]): Promise<void> {
    if (this.ending.aborted) return;
    const [{ heartbeat, commitOffsetsIfNecessary, uncommittedOffsets }] = payloads;
    let mustRejoin = false;
    // kafkajs sends no heartbeat of its own while a handler runs.
    const timer = setInterval(() => {
      heartbeat().catch(() => {
        mustRejoin = true;
      });
    }, HEARTBEAT_MILLISECONDS);
    try {
      const topicId = await this.topicId();
      const fetched = payloads.flatMap((payload) =>
        payload.batch.messages.map((message) => ({ payload, message })),
      );
      for (const run of slices(fetched, this.consumer.maxBatch)) {
        if (mustRejoin || this.ending.aborted) return;
        const batch = run.map(({ payload, message }) => ({
          log: `${topicId}/${payload.batch.partition}`,
          offset: Number(message.offset),
          value: message.value?.toString() ?? '',
        }));
        if (!(await this.succeeds(() => this.consumer.handle(batch)))) return;
        const lastOffsets = new Map(run.map(({ payload, message }) => [payload, message.offset]));
        for (const [payload, offset] of lastOffsets) payload.resolveOffset(offset);
        await commitOffsetsIfNecessary(uncommittedOffsets());
      }
    } finally {
      clearInterval(timer);
    }
  }

  /** A handler's error must never reach kafkajs, which stops for good at some kinds. */
  private async succeeds(handle: () => Promise<void>): Promise<boolean> {
    try {
      await handle();
      this.failures = 0;
      return true;
    } catch (error) {
      const level = this.failures === 0 ? 'warn' : 'debug';
      this.log[level]({ reason: messageOf(error) }, 'A batch failed, and will come again');
      await systemClock.sleep(Math.min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** this.failures++), this.ending);
      return false;
    }
  }
}
