import type { PriceChange } from '../catalog/types.js';
import type { Engine } from '../engine.js';
import { messageOf } from '../errors.js';
import { sendToDeadLetters } from '../events.js';
import { changeFromJson } from '../files/json-change.js';
import type { Delivery } from '../ports.js';
import { Stopwatch } from '../stopwatch.js';
import { applyChanges } from './apply.js';
import type { Submission } from './batch.js';
import { ChangeEncoder } from './encoder.js';
import { RecordReader, RecordWriter } from './records.js';
import { type Rejection, recordRejected } from './rejected.js';

const KEPT_TEXT = 4000;
/** Records number their channel in two bytes. */
const CHANGES_PER_BATCH = 50_000;

interface ReadMessage {
  delivery: Delivery;
  /** As they came. Row n is `rows[n - 1]`. */
  rows: unknown[];
  changes: PriceChange[];
}

/**
 * Applies messages that other systems wrote: each is one price change, or an array of them. The guard does
 * not apply, since nobody is there to confirm.
 */
export async function consumePriceChanges(engine: Engine, deliveries: readonly Delivery[]): Promise<void> {
  let messages: ReadMessage[] = [];
  let rejections: Rejection[] = [];
  let size = 0;
  for (const [i, delivery] of deliveries.entries()) {
    const message: ReadMessage = { delivery, rows: [], changes: [] };
    try {
      message.rows = [JSON.parse(delivery.value)].flat();
    } catch (error) {
      const reason = `The message is not JSON: ${messageOf(error)}`;
      await sendToDeadLetters(engine, 'price-changes', delivery, reason);
      rejections.push({
        source: sourceOf(delivery),
        row: 1,
        reason,
        change: delivery.value.slice(0, KEPT_TEXT),
      });
    }
    for (const [position, row] of message.rows.entries()) {
      const change = changeFromJson(row, position + 1);
      if ('reason' in change) rejections.push(rejectionOf(message, change));
      else message.changes.push(change);
    }
    messages.push(message);
    size += message.changes.length;
    if (size < CHANGES_PER_BATCH && i < deliveries.length - 1) continue;
    await recordRejected(engine, rejections.concat(await apply(engine, messages)));
    [messages, rejections, size] = [[], [], 0];
  }
}

async function apply(engine: Engine, messages: readonly ReadMessage[]): Promise<Rejection[]> {
  const writer = new RecordWriter();
  const encoder = new ChangeEncoder(engine.catalog.terms, () => writer);
  await encoder.learnTerms(messages.flatMap(({ changes }) => changes));
  const submissions = messages.map(({ delivery: { log, offset }, changes }): Submission => {
    for (const change of changes) encoder.add(change);
    return { log, offset, end: writer.length, channels: encoder.channels, guarded: false };
  });
  const batch = { records: new RecordReader(writer.take()), submissions, dryRun: false };
  const tallies = await applyChanges(engine, batch, new Stopwatch());
  return tallies.flatMap(({ errors }, i) => errors.map((error) => rejectionOf(messages[i], error)));
}

function rejectionOf({ delivery, rows }: ReadMessage, error: Omit<Rejection, 'source'>): Rejection {
  return {
    ...error,
    source: sourceOf(delivery),
    change: JSON.stringify(rows[error.row - 1]).slice(0, KEPT_TEXT),
  };
}

function sourceOf({ log, offset }: Delivery): string {
  return `${log} offset ${offset}`;
}
