import type { Checkpoint } from '../../schemas/projection.js';
import { groupBy } from '../collections.js';
import type { Engine } from '../engine.js';
import { messageOf } from '../errors.js';
import { Rate } from '../status/rate.js';
import { readChanges } from './changed-prices.js';
import {
  type BlockOutcome,
  inGeneration,
  positionsToSend,
  readCheckpoints,
  settled,
  updateCheckpoint,
} from './checkpoints.js';
import type { Membership } from './membership.js';
import type { Projection } from './projection.js';
import { Round } from './round.js';

export interface SenderOptions {
  membership: Membership;
  stopping: AbortSignal;
  /** Asks for another pass over these shares. */
  wake(shares: readonly number[]): void;
  /** Whether the last attempt ended in an outage. */
  isFailing(): boolean;
  onSuccess(): void;
}

/** Sends what the checkpoints hold as due, and moves them. */
export class Sender {
  readonly prices: Rate;
  readonly blocks: Rate;
  /** Why a block cannot be read, by share. */
  readonly damage: Map<number, string> = new Map();
  readonly #engine: Engine;
  readonly #projection: Projection;
  readonly #options: SenderOptions;
  /** Blocks of which something may have reached the target, unknown to their checkpoints. */
  #unsettled: Set<BlockOutcome> = new Set();
  #refusing: boolean = false;

  constructor(engine: Engine, projection: Projection, options: SenderOptions) {
    this.prices = new Rate(engine.clock);
    this.blocks = new Rate(engine.clock);
    this.#engine = engine;
    this.#projection = projection;
    this.#options = options;
  }

  /** Takes each share out of `shares` as it comes to it. The pass ends early if it is overtaken. */
  async pass(shares: Set<number>): Promise<void> {
    const { store, clock } = this.#engine;
    const { generation } = this.#options.membership.record;
    const listed = [...shares];
    for (const share of listed) this.damage.delete(share);
    const checkpoints = await readCheckpoints(store, this.#projection.name, generation, listed);
    const held = new Map<number, Checkpoint>();
    let round = new Round(this.#engine, this.#projection);
    for (const [i, share] of listed.entries()) {
      shares.delete(share);
      if (positionsToSend(checkpoints[i], clock.now()).length === 0) continue;
      const checkpoint = await this.#claim(share, generation);
      if (!checkpoint) continue;
      held.set(share, checkpoint);
      const onDamage = (error: unknown): unknown => this.damage.set(share, messageOf(error));
      for await (const changes of readChanges(this.#engine, share, checkpoint, onDamage)) {
        if (!round.hasRoomFor(changes)) {
          if (!(await this.#send(round, held, generation))) return this.#options.wake(listed);
          round = new Round(this.#engine, this.#projection);
        }
        round.add(changes);
      }
    }
    if (round.outcomes.length > 0 && !(await this.#send(round, held, generation))) this.#options.wake(listed);
  }

  /** For attempts that could not be settled when they ended, or that ended late. */
  async settleEarlier(): Promise<void> {
    await this.#settle([...this.#unsettled], new Map());
  }

  async #claim(share: number, generation: number): Promise<Checkpoint | undefined> {
    const { membership } = this.#options;
    const checkpoint = await updateCheckpoint(this.#engine.store, this.#projection.name, share, (stored) => {
      if (stored.owner === membership.id && stored.generation >= generation) return undefined;
      if (!membership.mayTakeFrom(stored.owner)) return undefined;
      return { ...inGeneration(stored, generation), owner: membership.id };
    });
    return checkpoint.owner === membership.id && checkpoint.generation === generation
      ? checkpoint
      : undefined;
  }

  /** False if what was read for this pass no longer holds. */
  async #send(round: Round, held: Map<number, Checkpoint>, generation: number): Promise<boolean> {
    const { membership, stopping, wake, isFailing, onSuccess } = this.#options;
    if (stopping.aborted || membership.record.generation !== generation) return false;
    let alone: boolean;
    try {
      const refusals = await round.send({
        checkpoints: held,
        generation,
        stopping,
        patient: !isFailing() && !this.#refusing,
        onHandled: (count) => this.prices.add(count),
        onLateEnd: () => {
          for (const outcome of round.outcomes) this.#unsettled.add({ ...outcome });
          wake([]);
        },
      });
      this.#refusing = refusals.length > 0;
      for (const { price, reason } of refusals) {
        this.#engine.log.warn(
          { channel: price.channel, sku: price.sku, reason },
          'Set aside a refused price',
        );
      }
    } finally {
      alone = await this.#settle(round.outcomes, held);
    }
    this.blocks.add(round.outcomes.length);
    if (round.outcomes.some(({ done }) => done?.prices)) onSuccess();
    return alone;
  }

  /** True if no other attempt on these shares ended since `held` was read. Brings `held` up to date. */
  async #settle(outcomes: readonly BlockOutcome[], held: Map<number, Checkpoint>): Promise<boolean> {
    for (const outcome of outcomes) this.#unsettled.add(outcome);
    const settleShare = async ([share, own]: [number, BlockOutcome[]]): Promise<boolean> => {
      const before = held.get(share);
      let alone = false;
      const after = await updateCheckpoint(this.#engine.store, this.#projection.name, share, (stored) => {
        alone = stored.turn === before?.turn && stored.generation === before.generation;
        return settled(stored, own, alone);
      });
      for (const outcome of own) this.#unsettled.delete(outcome);
      if (Object.keys(after.due).length > 0) this.#options.wake([share]);
      if (alone) held.set(share, after);
      return alone || !before;
    };
    return (await Promise.all([...groupBy(outcomes, ({ share }) => share)].map(settleShare))).every(Boolean);
  }
}
