import type { ChangedPrice } from '../../schemas/projection.js';
import { SECOND } from '../clock.js';
import { slices } from '../collections.js';
import type { Engine } from '../engine.js';
import { messageOf, RepriceError } from '../errors.js';
import { newId } from '../ids.js';
import { DEFAULT_TIMEOUT_SECONDS, type Projection } from './projection.js';

const RETRY_PAUSES = [100, 400];
/** How often a price must fail alone, each time with the target shown to be up, to be set aside. */
const REFUSALS = 3;
/** How long the call in hand may still take once the process is stopping. */
const DRAIN_TIME = 5 * SECOND;

export interface Refusal {
  price: ChangedPrice;
  reason: string;
}

export interface DeliveryOptions {
  generation: number;
  stopping: AbortSignal;
  /** False after an outage, when one failure is enough to open the breaker again. */
  patient: boolean;
  /** Any price of the catalogue but these, which are under suspicion. */
  otherPrice(suspects: readonly ChangedPrice[]): Promise<ChangedPrice | undefined>;
  /** A call that was given up on has ended after all, perhaps after later ones. */
  onLateEnd(): void;
}

interface Failure {
  error: unknown;
}

/** Hands prices to a handler, and tells a price that it refuses from a target that is down. */
export class Delivery {
  readonly #engine: Engine;
  readonly #projection: Projection;
  readonly #options: DeliveryOptions;
  #accepted: ChangedPrice | undefined;

  constructor(engine: Engine, projection: Projection, options: DeliveryOptions) {
    this.#engine = engine;
    this.#projection = projection;
    this.#options = options;
  }

  /** Resolves to the prices that were refused, all others having been handled. Rejects in an outage. */
  async send(batch: readonly ChangedPrice[]): Promise<Refusal[]> {
    const { clock, random } = this.#engine;
    const batchId = newId(random);
    let failure = await this.#call(batch, batchId);
    for (const pause of this.#options.patient ? RETRY_PAUSES : []) {
      if (!failure) break;
      await clock.sleep(pause, this.#options.stopping);
      failure = await this.#call(batch, batchId);
    }
    if (!failure) return [];
    await this.#requireTargetUp(batch, failure);
    return this.#findRefused(batch, failure);
  }

  async #findRefused(failed: readonly ChangedPrice[], first: Failure): Promise<Refusal[]> {
    if (saysUnavailable(first)) throw first.error;
    if (failed.length === 1) return this.#confirmRefusal(failed, first);
    const refusals: Refusal[] = [];
    for (const half of slices(failed, Math.ceil(failed.length / 2))) {
      const failure = await this.#call(half);
      if (failure) refusals.push(...(await this.#findRefused(half, failure)));
    }
    return refusals;
  }

  async #confirmRefusal(suspect: readonly ChangedPrice[], first: Failure): Promise<Refusal[]> {
    let failure: Failure | undefined = first;
    for (let refusals = 1; failure; refusals++) {
      await this.#requireTargetUp(suspect, failure);
      if (refusals === REFUSALS) return [{ price: suspect[0], reason: messageOf(failure.error) }];
      failure = await this.#call(suspect);
    }
    return [];
  }

  /** The target is up if it takes some other price. A price that had to be sent anyway is tried first. */
  async #requireTargetUp(failed: readonly ChangedPrice[], failure: Failure): Promise<void> {
    if (saysUnavailable(failure)) throw failure.error;
    const takes = async (price: ChangedPrice | undefined): Promise<boolean> =>
      price !== undefined && (await this.#call([price])) === undefined;
    const anyOfBatch =
      failed.length > 1 ? failed[Math.floor(this.#engine.random() * failed.length)] : undefined;
    const up = this.#accepted
      ? await takes(this.#accepted)
      : (await takes(anyOfBatch)) || (await takes(await this.#options.otherPrice(failed)));
    if (!up) throw failure.error;
  }

  async #call(
    prices: readonly ChangedPrice[],
    batchId = newId(this.#engine.random),
  ): Promise<Failure | undefined> {
    const { generation, stopping, onLateEnd } = this.#options;
    stopping.throwIfAborted();
    const [ended, expired] = [new AbortController(), new AbortController()];
    const handle = async (): Promise<undefined> => {
      await this.#projection.handle([...prices], { signal: expired.signal, batchId, generation });
    };
    const handled = handle().catch((error: unknown): Failure => ({ error }));
    const outcome = await Promise.race([handled, this.#timeLimit(ended.signal)]);
    ended.abort(null);
    if (outcome instanceof RepriceError) {
      expired.abort(outcome);
      void handled.then(onLateEnd);
      return { error: outcome };
    }
    if (!outcome) this.#accepted = prices[0];
    return outcome;
  }

  async #timeLimit(ended: AbortSignal): Promise<RepriceError> {
    const { clock } = this.#engine;
    const { stopping } = this.#options;
    const seconds = this.#projection.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    // Not `AbortSignal.any`, which in Node 20 leaves something on `stopping` for every call.
    const either = new AbortController();
    const cutShort = (): void => either.abort(null);
    for (const signal of [stopping, ended]) signal.addEventListener('abort', cutShort);
    await clock.sleep(seconds * SECOND, either.signal);
    stopping.removeEventListener('abort', cutShort);
    if (stopping.aborted) await clock.sleep(DRAIN_TIME, ended);
    return new RepriceError('unavailable', `A batch was not handled within ${seconds} s`);
  }
}

function saysUnavailable({ error }: Failure): boolean {
  return error instanceof Object && 'code' in error && error.code === 'unavailable';
}
