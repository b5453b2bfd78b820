import type { ChangedPrice, Checkpoint } from '../../schemas/projection.js';
import { type StoredBlock, WHOLE_PRICES } from '../catalog/stored-block.js';
import { priceKey } from '../catalog/vbucket.js';
import { SECOND } from '../clock.js';
import { slices } from '../collections.js';
import type { Engine } from '../engine.js';
import { type BlockChanges, changedPriceOf, numberedChannels } from './changed-prices.js';
import {
  type BlockOutcome,
  blockAt,
  readCheckpoints,
  SET_ASIDE_PER_SHARE,
  type SetAside,
  setAsideAfter,
} from './checkpoints.js';
import { Delivery, type DeliveryOptions, type Refusal } from './delivery.js';
import { DEFAULT_BATCH_SIZE, type Projection } from './projection.js';

/** Bounds a round of blocks that have nothing to send. */
const MOST_BLOCKS = 1000;
const REASON_LENGTH = 300;
/** Well under the time after which another projector takes a silent one's work over. */
const RECHECK_AFTER = 5 * SECOND;

export interface RoundOptions extends Omit<DeliveryOptions, 'otherPrice'> {
  /** The checkpoints that the blocks were read against, by share. */
  checkpoints: ReadonlyMap<number, Checkpoint>;
  onHandled(prices: number): void;
}

/** The blocks whose checkpoints move together: small ones that share a batch, or one that needs several. */
export class Round {
  /** One for each block of which anything may have reached the target. */
  readonly outcomes: BlockOutcome[] = [];
  readonly #engine: Engine;
  readonly #projection: Projection;
  readonly #batchSize: number;
  readonly #blocks: BlockChanges[] = [];
  #prices: number = 0;
  #checkedAt: number;

  constructor(engine: Engine, projection: Projection) {
    this.#engine = engine;
    this.#checkedAt = engine.clock.now();
    this.#projection = projection;
    this.#batchSize = projection.batchSize ?? DEFAULT_BATCH_SIZE;
  }

  hasRoomFor({ prices }: BlockChanges): boolean {
    const { length } = this.#blocks;
    return length === 0 || (length < MOST_BLOCKS && this.#prices + prices.length <= this.#batchSize);
  }

  add(changes: BlockChanges): void {
    const { share, position, stored, prices } = changes;
    this.#blocks.push(changes);
    this.#prices += prices.length;
    this.outcomes.push({ share, position, seq: stored.info.seq });
  }

  /** `outcomes` must be settled afterwards, even if this rejects. */
  async send({ checkpoints, onHandled, ...options }: RoundOptions): Promise<Refusal[]> {
    const delivery = new Delivery(this.#engine, this.#projection, {
      ...options,
      otherPrice: (suspects) => this.#otherPrice(suspects, options.generation),
    });
    const refusals: Refusal[] = [];
    const prices = ([] as ChangedPrice[]).concat(...this.#blocks.map((block) => block.prices));
    for (const batch of slices(prices, this.#batchSize)) {
      const isCheckDue = this.#engine.clock.now() - this.#checkedAt >= RECHECK_AFTER;
      if (isCheckDue && (await this.#wasOvertaken(checkpoints, options.generation))) return [];
      refusals.push(...(await delivery.send(batch)));
      onHandled(batch.length);
      if (refusals.length > SET_ASIDE_PER_SHARE) break;
    }
    this.#markDone(refusals, checkpoints);
    return refusals;
  }

  /** After a stall, another projector may have sent newer values, which the rest of this round would undo. */
  async #wasOvertaken(held: RoundOptions['checkpoints'], generation: number): Promise<boolean> {
    this.#checkedAt = this.#engine.clock.now();
    const shares = [...new Set(this.#blocks.map(({ share }) => share))];
    const stored = await readCheckpoints(this.#engine.store, this.#projection.name, generation, shares);
    return stored.some(({ turn }, i) => turn !== held.get(shares[i])?.turn);
  }

  #markDone(refusals: readonly Refusal[], checkpoints: RoundOptions['checkpoints']): void {
    const at = new Date(this.#engine.clock.now()).toISOString();
    const setAside = new Map<number, SetAside[]>();
    let overflow: string | undefined;
    this.#blocks.forEach(({ share, position, due, prices, retried }, i) => {
      const refused = refusals
        .filter(({ price }) => prices.includes(price))
        .map(({ price: { channel, sku }, reason }) => {
          return { position, channel, sku, reason: reason.slice(0, REASON_LENGTH), at };
        });
      const outcome = {
        ...this.outcomes[i],
        done: { prices: prices.length - refused.length, due, retried, refused },
      };
      const after = setAsideAfter(setAside.get(share) ?? checkpoints.get(share)?.setAside ?? [], outcome);
      if (after.length > SET_ASIDE_PER_SHARE) overflow = refused[0].reason;
      else {
        setAside.set(share, after);
        this.outcomes[i] = outcome;
      }
    });
    if (overflow !== undefined) throw new Error(`Too many prices are refused to set them aside: ${overflow}`);
  }

  /** Picked at random, so that one that is itself refused does not pass for an outage for ever. */
  async #otherPrice(
    suspects: readonly ChangedPrice[],
    generation: number,
  ): Promise<ChangedPrice | undefined> {
    const { store, catalog, random } = this.#engine;
    const pick = <Item>(items: readonly Item[]): Item | undefined =>
      items[Math.floor(random() * items.length)];
    const checkpoints = await readCheckpoints(store, this.#projection.name, generation);
    const refused = [...suspects, ...checkpoints.flatMap(({ setAside }) => setAside)];
    const avoided = new Set(refused.map(({ channel, sku }) => priceKey(channel, sku)));
    const channels = await numberedChannels(this.#engine);
    const places = checkpoints.flatMap(({ sent, due }, share) => {
      const positions = [...sent.keys()].filter((position) => sent[position] > 0);
      const position = pick(positions) ?? pick(Object.keys(due).map(Number));
      return position === undefined ? [] : { share, position };
    });
    while (places.length > 0) {
      const [{ share, position }] = places.splice(Math.floor(random() * places.length), 1);
      // A block of this round is not read again: its older values could then follow this newer one.
      const own = this.#blocks.find((block) => block.share === share && block.position === position);
      const stored: StoredBlock = own?.prices.length
        ? own.stored
        : (await catalog.load([blockAt(share, position, channels)], WHOLE_PRICES))[0];
      if (!stored.readable) continue;
      const block = stored.decode();
      const slots = [...block.results.changedAt.keys()];
      const slot = pick(slots.filter((other) => !avoided.has(priceKey(block.channel, block.skus.at(other)))));
      if (slot === undefined) continue;
      this.outcomes.push({ share, position, seq: block.seq });
      return changedPriceOf(block, slot, catalog.terms);
    }
    return undefined;
  }
}
