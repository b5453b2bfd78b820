import type { RevisionEvent } from '../../schemas/events.js';
import type { IdempotentRequest, Revision } from '../../schemas/revision.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { newJobId } from '../ids.js';
import { LIMITS } from '../limits.js';
import { PRICING_VERSION } from '../pricing/pricer.js';
import type { Rulebook } from './rulebook.js';

/** Who asks for a change, and how. */
export interface Caller {
  author: string;
  /** Overrides the guard. */
  confirm?: boolean;
  request?: IdempotentRequest;
}

/** The author of the changes that Reprice makes by itself. */
export const SYSTEM: Caller = { author: 'reprice', confirm: true };

export type Change = Omit<Revision, 'number' | 'at' | 'author' | 'pricingVersion' | 'job' | 'request'> & {
  job: Omit<NonNullable<Revision['job']>, 'id'> | null;
};

/** The revision that a change would be, on top of this rulebook. */
export function draftRevision(engine: Engine, rulebook: Rulebook, change: Change, caller: Caller): Revision {
  const number = rulebook.revision + 1;
  const newPricingCode = rulebook.snapshot.pricingVersion < PRICING_VERSION;
  const job = change.job ?? (newPricingCode ? { type: 'Recalculation' as const, externalId: null } : null);
  return {
    ...change,
    number,
    at: Math.max(engine.clock.now(), rulebook.snapshot.at),
    author: caller.author,
    pricingVersion: PRICING_VERSION,
    job: job && { ...job, id: newJobId(engine.random, number) },
    // New pricing code may move any price.
    scope: newPricingCode ? {} : change.scope,
    request: caller.request,
  };
}

/**
 * Commits the change that `decide` makes of the current rulebook, by one insert. When another revision
 * takes the number, `decide` runs again. A request that was committed before gives that revision.
 */
export async function commit<Decision extends Change | undefined>(
  engine: Engine,
  caller: Caller,
  decide: (rulebook: Rulebook) => Decision | Promise<Decision>,
): Promise<Revision | Extract<Decision, undefined>> {
  for (;;) {
    const rulebook = await engine.rulebooks.forWriting();
    const earlier = await earlierRevision(engine, rulebook, caller.request);
    if (earlier) return earlier;
    const change = await decide(rulebook);
    if (change === undefined) return change as Extract<Decision, undefined>;
    if (rulebook.settings.length + change.put.length - change.replaced.length > LIMITS.settings) {
      const limit = LIMITS.settings.toLocaleString('en');
      throw new RepriceError('limit_exceeded', `The rulebook holds at most ${limit} settings`);
    }
    const revision = draftRevision(engine, rulebook, change, caller);
    if (await engine.rulebooks.insert(revision)) {
      // The change stands whether or not the event goes out: the sweeper finds it.
      if (revision.job)
        await announce(engine, [revision.number]).catch((err) =>
          engine.log.warn({ err }, 'Left a revision to the sweeper'),
        );
      return revision;
    }
  }
}

/** Wakes the price-setting listener. */
export function announce(engine: Engine, revisions: readonly number[]): Promise<void> {
  const messages = revisions.map((revision) => ({
    key: revision,
    value: JSON.stringify({ version: 1, revision } satisfies RevisionEvent),
  }));
  return engine.bus.publish('revisions', messages);
}

async function earlierRevision(
  engine: Engine,
  rulebook: Rulebook,
  request: IdempotentRequest | undefined,
): Promise<Revision | undefined> {
  const earlier = request && rulebook.snapshot.requests.find(({ key }) => key === request.key);
  if (!earlier) return undefined;
  if (earlier.fingerprint !== request.fingerprint) throw keyReused();
  const [revision] = await engine.rulebooks.revisions([earlier.revision]);
  return revision;
}

export function keyReused(): RepriceError {
  return new RepriceError(
    'idempotency_key_reused',
    'This Idempotency-Key was already used for a different request',
  );
}
