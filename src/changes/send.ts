import type { SubmissionOutcome } from '../../schemas/changes.js';
import type { SubmissionEvent } from '../../schemas/events.js';
import { MINUTE } from '../clock.js';
import { slices } from '../collections.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { addTimes } from '../stopwatch.js';
import { encodeBinary } from '../storage/binary.js';
import { readDocuments } from '../storage/documents.js';
import type { SpilledShare } from './spill.js';
import { addTally, emptyTally } from './tally.js';

/** Bounds what a consumer holds in memory to about 70 MB. A full sync is one channel, which is no more. */
const PARTS_PER_EVENT = 256;
/** How long a request waits for an outcome, counted afresh from each one that arrives. */
const PATIENCE = 5 * MINUTE;
const NO_RECORDS = encodeBinary((writer) => writer.bytes(Buffer.alloc(0))).toString('base64');

export type SubmissionTemplate = Omit<SubmissionEvent, 'version' | 'share' | 'parts' | 'records'>;

export function outcomeKey(submissionId: string): string {
  return `outcome/${submissionId}`;
}

/** Puts a request's shares on the bus, and adds up their outcomes once all are stored. */
export async function send(
  engine: Engine,
  shares: readonly SpilledShare[],
  template: SubmissionTemplate,
): Promise<SubmissionOutcome> {
  const events = shares.flatMap((share) => eventsOf(share, template));
  const total: SubmissionOutcome = { tally: emptyTally(), stages: {} };
  if (events.length === 0) return total;
  await engine.bus.publish(
    'submissions',
    events.map((event) => ({ key: event.share, value: JSON.stringify(event) })),
  );
  let waiting = events.map(({ id }) => outcomeKey(id));
  for (let heardAt = engine.clock.now(); ; ) {
    const written = engine.store.nextWrite();
    const outcomes = await readDocuments<SubmissionOutcome>(engine.store, waiting);
    for (const { content } of outcomes.filter((outcome) => outcome !== undefined)) {
      if (content.failure) throw new RepriceError('damaged', `${content.failure}. Send the request again.`);
      addTally(total.tally, content.tally);
      total.stages = addTimes(total.stages, content.stages);
      heardAt = engine.clock.now();
    }
    waiting = waiting.filter((_, i) => !outcomes[i]);
    if (waiting.length === 0) return total;
    if (engine.clock.now() - heardAt > PATIENCE) {
      throw new RepriceError(
        'unavailable',
        'The changes are queued, but no change consumer has applied them yet',
      );
    }
    const fault = engine.store.writeFault?.();
    if (fault) {
      throw new RepriceError(
        fault.code,
        `${fault.message} The changes are queued, and will then be applied.`,
      );
    }
    await written;
  }
}

function eventsOf({ share, parts, rest }: SpilledShare, template: SubmissionTemplate): SubmissionEvent[] {
  const runs = template.replace === undefined && parts.length > 0 ? slices(parts, PARTS_PER_EVENT) : [parts];
  return runs.map((run, i) => ({
    ...template,
    version: 1,
    id: `${template.id}/${share}/${i}`,
    share,
    parts: run,
    records: i === runs.length - 1 ? rest.toString('base64') : NO_RECORDS,
  }));
}
