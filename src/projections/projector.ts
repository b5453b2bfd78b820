import { NoticeEvent } from '../../schemas/events.js';
import { blocksOfChannels } from '../catalog/catalog.js';
import { shareOf } from '../catalog/vbucket.js';
import { HOUR, SECOND } from '../clock.js';
import { groupBy, slices } from '../collections.js';
import type { Engine } from '../engine.js';
import { isOutage, messageOf } from '../errors.js';
import { consumeEvents } from '../events.js';
import { newId } from '../ids.js';
import type { Subscription } from '../ports.js';
import { Breaker } from './breaker.js';
import { ALL_SHARES, positionOf, updateCheckpoint, withDue } from './checkpoints.js';
import { type Activity, Membership } from './membership.js';
import type { VersionedProjection } from './projection.js';
import { groupOf } from './records.js';
import { Sender } from './sender.js';

/** How often it looks for work that no notice announces: a dead projector's, or a retry. */
const LOOK_INTERVAL = 5 * SECOND;
/** Claiming along with a notice saves a write. A share with more blocks due is left to whoever is free. */
const CLAIMED_AT_ONCE = 16;
const CHANNELS_PER_WRITE = 50;
const ERROR_LENGTH = 500;

type WrittenBlocks = NoticeEvent['blocks'];

/**
 * Runs a projection until stopped. Any number of processes may run the same one, and share its work.
 * Where only one ever does, a fixed `id` saves it from waiting for its predecessor to be taken for dead.
 */
export async function startProjection(
  engine: Engine,
  projection: VersionedProjection,
  id: string = newId(engine.random),
): Promise<Subscription> {
  const log = engine.log.child({ projection: projection.name });
  return new Projector({ ...engine, log }, projection, id).start();
}

/**
 * A notice is only noted in the checkpoints and acknowledged, and the sending follows them. So a target that
 * is down leaves nothing to pile up on the bus, and gets each price once when it is back.
 */
class Projector {
  readonly #engine: Engine;
  readonly #projection: VersionedProjection;
  readonly #stopping: AbortController = new AbortController();
  readonly #membership: Membership;
  readonly #breaker: Breaker;
  readonly #sender: Sender;
  /** The shares that may have something to send. */
  #pending: Set<number> = new Set();
  #woken: AbortController = new AbortController();
  #comparing: boolean = true;
  #generation: number = 0;

  constructor(engine: Engine, projection: VersionedProjection, id: string) {
    this.#engine = engine;
    this.#projection = projection;
    this.#membership = new Membership(engine, projection, id, () => this.#activity());
    this.#breaker = new Breaker(engine.clock);
    this.#sender = new Sender(engine, projection, {
      membership: this.#membership,
      stopping: this.#stopping.signal,
      wake: (shares) => this.#wake(shares),
      isFailing: () => this.#breaker.isOpen,
      onSuccess: () => this.#closeBreaker(),
    });
  }

  async start(): Promise<Subscription> {
    // Subscribing comes before comparing, so that every write is seen by one or the other.
    const notices = await consumeEvents(this.#engine, {
      topic: 'notices',
      group: groupOf(this.#projection.name),
      schema: NoticeEvent,
      maxBatch: 1024,
      handle: async (batch) => {
        await this.#membership.refresh();
        const blocks = batch.flatMap(({ event }) => event.blocks);
        await this.#markDue(blocks, { claim: true });
      },
    });
    await this.#report();
    const loops = [this.#keepComparing(), this.#keepSending(), this.#keepReporting()];
    return {
      stop: async () => {
        this.#stopping.abort();
        this.#wake([]);
        await Promise.all([notices.stop(), ...loops]);
        await this.#sender.settleEarlier().catch((error: unknown) => this.#logFailure(error));
        await this.#membership.leave().catch((error: unknown) => this.#logFailure(error));
        await this.#projection.close?.();
      },
    };
  }

  #wake(shares: readonly number[]): void {
    for (const share of shares) this.#pending.add(share);
    this.#woken.abort(null);
  }

  async #markDue(blocks: WrittenBlocks, { claim }: { claim: boolean }): Promise<void> {
    const { store, catalog } = this.#engine;
    const membership = this.#membership;
    await catalog.channels.learn(new Set(blocks.map(({ channel }) => channel)));
    const placed = blocks.flatMap(({ channel, vBucket, seq }) => {
      const number = catalog.channels.numberOf(channel);
      return number === undefined
        ? []
        : { share: shareOf(vBucket), position: positionOf(number, vBucket), seq };
    });
    const byShare = groupBy(placed, ({ share }) => share);
    await Promise.all(
      [...byShare].map(([share, own]) =>
        updateCheckpoint(store, this.#projection.name, share, (stored) => {
          const marked = withDue(stored, own);
          const small = marked && Object.keys(marked.due).length <= CLAIMED_AT_ONCE;
          return small && claim && membership.mayTakeFrom(stored.owner)
            ? { ...marked, owner: membership.id }
            : marked;
        }),
      ),
    );
    this.#wake([...byShare.keys()]);
  }

  /** Notices expire, and none is kept for a projection that is not running. The blocks themselves tell. */
  async #keepComparing(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      const pause = await this.#compare().then(
        () => HOUR,
        (error: unknown) => {
          if (!signal.aborted) this.#logFailure(error);
          return SECOND;
        },
      );
      await this.#engine.clock.sleep(pause, signal);
    }
  }

  async #compare(): Promise<void> {
    const { catalog } = this.#engine;
    for (const channels of slices(await catalog.channels.list(), CHANNELS_PER_WRITE)) {
      const blocks: WrittenBlocks = [];
      for await (const group of catalog.scan(blocksOfChannels(channels), [])) {
        this.#stopping.signal.throwIfAborted();
        for (const block of group) {
          const { channel, vBucket } = block;
          // A damaged block was written at least once. If it was never sent, the projection is behind.
          const seq = block.readable ? block.info.seq : 1;
          if (seq > 0) blocks.push({ channel, vBucket, seq });
        }
      }
      await this.#markDue(blocks, { claim: false });
    }
    this.#comparing = false;
    await this.#report();
  }

  async #keepSending(): Promise<void> {
    const { clock } = this.#engine;
    const { signal } = this.#stopping;
    for (let lookAt = 0; !signal.aborted; ) {
      if (clock.now() >= lookAt) {
        this.#wake(ALL_SHARES);
        lookAt = clock.now() + LOOK_INTERVAL;
      }
      this.#woken = new AbortController();
      try {
        await this.#send();
        this.#closeBreaker();
        await this.#report({ onlyState: true });
        await clock.sleep(LOOK_INTERVAL, this.#woken.signal);
      } catch (error) {
        if (signal.aborted) return;
        const reason = messageOf(error).slice(0, ERROR_LENGTH);
        if (reason !== this.#breaker.reason)
          this.#engine.log.warn({ reason }, 'A projection is failing, and will be tried again');
        this.#breaker.open(reason);
        await this.#report();
        await this.#breaker.untilNextTry(signal);
      }
    }
  }

  async #send(): Promise<void> {
    const membership = this.#membership;
    await this.#sender.settleEarlier();
    await membership.refresh();
    if (membership.record.resetDue) await membership.reset();
    if (membership.record.resetDue || membership.superseded) return;
    if (membership.record.generation !== this.#generation) this.#wake(ALL_SHARES);
    this.#generation = membership.record.generation;
    const taken = this.#pending;
    const unreached = new Set(taken);
    this.#pending = new Set();
    try {
      await this.#sender.pass(unreached);
    } catch (error) {
      // Those that the pass never came to go first next time, so that one share cannot starve the rest.
      this.#pending = new Set([...unreached, ...this.#pending, ...taken]);
      throw error;
    }
  }

  #closeBreaker(): void {
    if (this.#breaker.isOpen) this.#engine.log.info('A projection works again');
    this.#breaker.close();
  }

  async #keepReporting(): Promise<void> {
    const { signal } = this.#stopping;
    for (;;) {
      await this.#engine.clock.sleep(SECOND, signal);
      if (signal.aborted) return;
      await this.#report();
    }
  }

  /** `onlyState` leaves news of the rates to the next regular report. Never rejects. */
  async #report({ onlyState = false } = {}): Promise<void> {
    const { id, record } = this.#membership;
    if (onlyState && record.projectors[id]?.error === this.#activity().error) return;
    await this.#membership.report().catch((error: unknown) => this.#logFailure(error));
  }

  #activity(): Activity {
    const [damage = null] = this.#sender.damage.values();
    return {
      comparing: this.#comparing,
      failing: this.#breaker.isOpen,
      error: this.#breaker.reason ?? damage,
      pricesPerSecond: this.#sender.prices.perSecond(),
      blocksPerSecond: this.#sender.blocks.perSecond(),
    };
  }

  #logFailure(err: unknown): void {
    this.#engine.log[isOutage(err) ? 'warn' : 'error']({ err }, 'A projector could not use the store');
  }
}
