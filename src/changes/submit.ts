import type { ImportResult, Tally } from '../../schemas/changes.js';
import type { IdempotentRequest } from '../../schemas/revision.js';
import type { ChangeChunk } from '../catalog/types.js';
import { DAY, MINUTE, SECOND } from '../clock.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { newId } from '../ids.js';
import { LIMITS } from '../limits.js';
import { keyReused } from '../rulebook/commit.js';
import { addTimes, Stopwatch } from '../stopwatch.js';
import { encodeDocument, readDocument } from '../storage/documents.js';
import { TOO_MANY_CHANNELS } from './apply.js';
import { ChangeEncoder } from './encoder.js';
import { NAME_ONLY } from './records.js';
import { recordRejected } from './rejected.js';
import { type SubmissionTemplate, send } from './send.js';
import { Spill, type SpilledShare } from './spill.js';
import { addTally, emptyTally, keepFirstErrors, reject } from './tally.js';

/** The share of a channel that a full sync may remove unconfirmed. */
const GUARDED_REMOVAL = 0.1;

export interface SubmitOptions {
  confirm?: boolean;
  dryRun?: boolean;
  /** The folded channel of a full sync. */
  replace?: string;
  /** Called once the input has ended, since the fingerprint covers all of it. */
  request?: () => IdempotentRequest | undefined;
}

export type SubmitResult = Omit<ImportResult, 'ignoredColumns' | 'skippedRows'>;

/**
 * Applies price changes, and resolves once they are durable, priced and readable. Nothing is applied until
 * the input has ended cleanly, so a broken file harms nothing.
 */
export async function submitChanges(
  engine: Engine,
  chunks: AsyncIterable<ChangeChunk> | Iterable<ChangeChunk>,
  options: SubmitOptions = {},
): Promise<SubmitResult> {
  const { confirm = false, dryRun = false, replace } = options;
  const stopwatch = new Stopwatch();
  const id = newId(engine.random);
  const spill = new Spill(engine.store, id);
  const encoder = new ChangeEncoder(engine.catalog.terms, (vBucket) => spill.writerOf(vBucket), dryRun);
  const { channels } = encoder;
  const outcomeSeconds = (10 * MINUTE) / SECOND;
  let template: SubmissionTemplate = {
    id,
    channels,
    guarded: !confirm,
    dryRun,
    keepParts: false,
    outcomeSeconds,
    replace,
  };
  const tally = emptyTally();
  let rows = 0;
  let unnamedRow: number | undefined;
  let shares: SpilledShare[];
  try {
    for await (const chunk of chunks) {
      rows += chunk.changes.length + chunk.rejected.length;
      unnamedRow ??= chunk.rejected.find(({ sku }) => sku === undefined)?.row;
      await encodeChunk(engine, encoder, chunk, tally, replace);
      await spill.storeFullParts();
    }
    shares = spill.finish(replace !== undefined);
    stopwatch.lap('read');
    const request = dryRun ? undefined : options.request?.();
    if (replace !== undefined && !confirm && !dryRun && !(await wasSubmitted(engine, request))) {
      await guardSync(engine, shares, template, unnamedRow);
    }
    if (request) template = { ...template, id: await claim(engine, request), outcomeSeconds: DAY / SECOND };
  } catch (error) {
    await spill.discard().catch(() => undefined);
    throw error;
  }
  const outcome = await send(engine, shares, template);
  addTally(tally, outcome.tally);
  const { rejected, errors, repeated, ignored, removed } = keepFirstErrors(tally);
  if (!dryRun)
    await recordRejected(
      engine,
      errors.map((error) => ({ ...error, source: `request ${template.id}` })),
    );
  return {
    accepted: rows - rejected,
    rejected,
    errors: errors.map(({ row, reason }) => ({ row, reason })),
    repeatedKeys: repeated,
    ignored,
    removed,
    dryRun,
    stages: addTimes(outcome.stages, stopwatch.times),
  };
}

async function encodeChunk(
  engine: Engine,
  encoder: ChangeEncoder,
  { changes, rejected }: ChangeChunk,
  tally: Tally,
  replace: string | undefined,
): Promise<void> {
  const channelsBefore = encoder.channels.length;
  await encoder.addAll(changes);
  for (const error of rejected) {
    reject(tally, error);
    const { row, channel, sku } = error;
    if (replace === undefined || sku === undefined) continue;
    if ((channel ?? replace) === replace) encoder.add({ row, channel: replace, sku }, NAME_ONLY);
  }
  const { channels } = engine.catalog;
  if (encoder.channels.slice(channelsBefore).every((name) => channels.numberOf(name) !== undefined)) return;
  // Most likely the wrong column was taken for the channel. Registered channels are for good, so none is.
  if (new Set([...(await channels.list()), ...encoder.channels]).size > LIMITS.channels) {
    throw new RepriceError(
      'limit_exceeded',
      `${TOO_MANY_CHANNELS}, and this request would pass that. Nothing was applied.`,
    );
  }
}

async function guardSync(
  engine: Engine,
  shares: readonly SpilledShare[],
  template: SubmissionTemplate,
  unnamedRow: number | undefined,
): Promise<void> {
  const trial = { ...template, id: `${template.id}/trial`, dryRun: true, keepParts: true };
  const { removed, kept } = (await send(engine, shares, trial)).tally;
  const isTooMany = removed > GUARDED_REMOVAL * (removed + kept);
  if (!isTooMany && (removed === 0 || unnamedRow === undefined)) return;
  const objection = isTooMany
    ? 'over 10%'
    : `and row ${unnamedRow}, which cannot be read, may have meant one of them`;
  throw new RepriceError(
    'guard',
    `This sync would remove ${removed} of the ${removed + kept} prices of channel "${template.replace}", ${objection}. Nothing was applied. Send it with confirm=true if that is meant.`,
    { extra: { impact: { removed, total: removed + kept } } },
  );
}

function requestKey({ key }: IdempotentRequest): string {
  return `request/${key}`;
}

/** Whether the request's Idempotency-Key has been used, so that it has passed its checks before. */
export async function wasSubmitted(engine: Engine, request: IdempotentRequest | undefined): Promise<boolean> {
  return request !== undefined && (await readDocument(engine.store, requestKey(request))) !== undefined;
}

/** Returns the id for a request with an Idempotency-Key. Consumers skip an id whose outcome is stored. */
async function claim(engine: Engine, request: IdempotentRequest): Promise<string> {
  const key = requestKey(request);
  const [cas] = await engine.store.write([
    { key, value: encodeDocument(request), cas: null, ttlSeconds: DAY / SECOND },
  ]);
  const first = cas === undefined ? await readDocument<IdempotentRequest>(engine.store, key) : request;
  if (first && first.fingerprint !== request.fingerprint) throw keyReused();
  return `${request.key}-${request.fingerprint.slice(0, 16)}`;
}
