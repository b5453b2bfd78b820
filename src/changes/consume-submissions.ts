import type { SubmissionOutcome } from '../../schemas/changes.js';
import type { SubmissionEvent } from '../../schemas/events.js';
import { vBucketsOfShare } from '../catalog/vbucket.js';
import type { Engine } from '../engine.js';
import { isOutage, messageOf } from '../errors.js';
import { type Received, sendToDeadLetters } from '../events.js';
import { Stopwatch } from '../stopwatch.js';
import { encodeDocument } from '../storage/documents.js';
import { damaged } from '../storage/format.js';
import { applyChanges } from './apply.js';
import type { Submission } from './batch.js';
import { RecordReader } from './records.js';
import { outcomeKey } from './send.js';
import { decodeRecords } from './spill.js';
import { emptyTally } from './tally.js';

type Delivered = Received<SubmissionEvent>;

/** Submissions are applied together up to this many stored parts, or as many bytes inline. */
const PARTS_PER_BATCH = 16;
const PART_LENGTH = 350_000;

/** Applies submissions, and stores the outcome of each for the request that waits for it. */
export async function consumeSubmissions(engine: Engine, deliveries: readonly Delivered[]): Promise<void> {
  // A submission can come twice at different offsets, from a client's or a producer's retry.
  const outcomes = await engine.store.get(deliveries.map(({ event }) => outcomeKey(event.id)));
  const seen = new Set(deliveries.filter((_, i) => outcomes[i]).map(({ event }) => event.id));
  const fresh = deliveries.filter(({ event }) => !seen.has(event.id) && seen.add(event.id));
  for (const batch of batchesOf(fresh)) {
    await applyBatch(engine, batch);
    await removeParts(engine, batch);
  }
  await removeParts(
    engine,
    deliveries.filter((delivery) => !fresh.includes(delivery)),
  );
}

/** A dry run must not see changes that are not yet written, nor lend its own to others. */
function batchesOf(deliveries: readonly Delivered[]): Delivered[][] {
  const batches: Delivered[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const delivery of deliveries) {
    const { parts, records, dryRun } = delivery.event;
    const added = dryRun ? Number.POSITIVE_INFINITY : parts.length + records.length / PART_LENGTH;
    if (size + added > PARTS_PER_BATCH) {
      batches.push([]);
      size = 0;
    }
    batches[batches.length - 1].push(delivery);
    size += added;
  }
  return batches;
}

async function applyBatch(engine: Engine, deliveries: readonly Delivered[]): Promise<void> {
  const stopwatch = new Stopwatch();
  const failures = new Map<Delivered, string>();
  const runs: Buffer[] = [];
  const submissions: Submission[] = [];
  let end = 0;
  for (const delivery of deliveries) {
    const { log, offset, event } = delivery;
    let replaces: Submission['replaces'];
    try {
      for (const run of await loadRecords(engine, event)) {
        runs.push(run);
        end += run.length;
      }
      const { replace: channel } = event;
      replaces =
        channel === undefined
          ? undefined
          : vBucketsOfShare(event.share).map((vBucket) => ({ channel, vBucket }));
    } catch (error) {
      if (isOutage(error)) throw error;
      failures.set(delivery, messageOf(error));
      await sendToDeadLetters(engine, 'submissions', delivery, messageOf(error));
    }
    submissions.push({ log, offset, end, channels: event.channels, guarded: event.guarded, replaces });
  }
  const records = new RecordReader(Buffer.concat(runs.splice(0)));
  const tallies = await applyChanges(
    engine,
    { records, submissions, dryRun: deliveries[0].event.dryRun },
    stopwatch,
  );
  const booked = new Set<string>();
  const writes = deliveries.map((delivery, i) => {
    const failure = failures.get(delivery);
    // The batch's times go to each request once, so that they add up.
    const [request] = delivery.event.id.split('/');
    const stages = booked.has(request) ? {} : stopwatch.times;
    booked.add(request);
    const outcome: SubmissionOutcome = { tally: failure ? emptyTally() : tallies[i], stages, failure };
    const { id, outcomeSeconds } = delivery.event;
    return { key: outcomeKey(id), value: encodeDocument(outcome), cas: null, ttlSeconds: outcomeSeconds };
  });
  await engine.store.write(writes);
}

async function loadRecords(engine: Engine, { id, parts, records }: SubmissionEvent): Promise<Buffer[]> {
  const name = `Submission ${id}`;
  const stored = parts.length > 0 ? await engine.store.get(parts) : [];
  return [...stored.map((part) => part?.value), Buffer.from(records, 'base64')].map((bytes) => {
    if (!bytes) throw damaged(name, 'one of its parts is missing');
    return decodeRecords(name, bytes);
  });
}

async function removeParts(engine: Engine, deliveries: readonly Delivered[]): Promise<void> {
  const parts = deliveries.flatMap(({ event }) => (event.keepParts ? [] : event.parts));
  if (parts.length > 0) await engine.store.remove(parts);
}
