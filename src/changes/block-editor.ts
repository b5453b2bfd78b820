import type { Tally } from '../../schemas/changes.js';
import { type InputAmounts, NO_VERSION } from '../catalog/block.js';
import { extended } from '../catalog/price-block.js';
import type { Skus } from '../catalog/skus.js';
import type { StoredBlock } from '../catalog/stored-block.js';
import { VBUCKETS } from '../catalog/vbucket.js';
import { LIMITS } from '../limits.js';
import { type AttributeColumns, NO_COST } from '../pricing/columns.js';
import type { Allocator } from '../storage/allocator.js';
import { EditedLists } from './edited-lists.js';
import {
  BASE_CURRENCY,
  BASE_PRICE,
  BRAND,
  CATEGORIES,
  COST,
  DELETED,
  NAME_ONLY,
  type RecordReader,
  TAGS,
} from './records.js';
import { guardObjection } from './row-guard.js';
import { reject } from './tally.js';

/** A channel's limit, with room for the unevenness of the hash. */
const PRICES_PER_BLOCK = Math.ceil((1.03 * LIMITS.pricesPerChannel) / VBUCKETS);
const UNTOUCHED = -1;

export const NEW_PRICE_NEEDS: string = 'A new price needs basePrice and baseCurrency';

export interface EditedBlock {
  skus: Skus;
  attributes: AttributeColumns;
  amounts: InputAmounts;
  live: number;
  /** Slots whose inputs differ from the stored ones, as the world sees them. */
  edited: number[];
  /** Those of them that scopes now select differently. */
  reindexed: number[];
  amountsChanged: boolean;
}

/** Folds any number of changes into one new version of a block's inputs. */
export class BlockEditor {
  readonly #channel: string;
  readonly #change: RecordReader;
  readonly #stored: { attributes: AttributeColumns; amounts: InputAmounts };
  readonly #skus: Skus;
  readonly #currency: Int32Array;
  readonly #brand: Int32Array;
  readonly #amounts: InputAmounts;
  readonly #categories: EditedLists;
  readonly #tags: EditedLists;
  /** For each slot, the last submission that named it, and its price before that submission. */
  readonly #named: { by: Int32Array; basePrice: Float64Array; currency: Int32Array };
  readonly #touched: number[] = [];
  #live: number;

  /** `changes` is the most that will be applied. */
  constructor(block: StoredBlock, records: RecordReader, changes: number, memory: Allocator) {
    const capacity = block.info.slots + changes;
    const attributes = block.attributes(memory);
    const amounts = block.amounts(memory);
    this.#channel = block.channel;
    this.#change = records;
    this.#stored = { attributes, amounts };
    this.#skus = block.skus();
    this.#live = block.info.live;
    this.#currency = extended(attributes.baseCurrency, memory.ints(capacity), 0);
    this.#brand = extended(attributes.brand, memory.ints(capacity), 0);
    this.#amounts = {
      basePrice: extended(amounts.basePrice, memory.floats(capacity), 0),
      cost: extended(amounts.cost, memory.floats(capacity), NO_COST),
      version: extended(amounts.version, memory.floats(capacity), NO_VERSION),
    };
    this.#categories = new EditedLists(attributes.categories, records, capacity, memory);
    this.#tags = new EditedLists(attributes.tags, records, capacity, memory);
    this.#named = {
      by: memory.ints(capacity).fill(UNTOUCHED),
      basePrice: memory.floats(capacity),
      currency: memory.ints(capacity),
    };
  }

  /** The slot of the record at this offset, or -1. */
  find(offset: number): number {
    const change = this.#change;
    change.read(offset);
    return this.#skus.findBytes(change.view, change.skuStart, change.skuEnd);
  }

  /** Applies the record at this offset. `submission` rises from call to call. */
  apply(offset: number, submission: number, guarded: boolean, tally: Tally): void {
    const change = this.#change;
    let slot = this.find(offset);
    if (slot >= 0 && !this.#name(slot, submission) && !(change.fields & NAME_ONLY)) tally.repeated++;
    if (change.fields & NAME_ONLY) return;
    if (slot >= 0 && change.version !== NO_VERSION && change.version <= this.#amounts.version[slot]) {
      tally.ignored++;
      return;
    }
    const reason = change.fields & DELETED ? undefined : this.#objection(slot, guarded);
    if (reason !== undefined) {
      reject(tally, { row: change.row, reason, channel: this.#channel, sku: change.sku });
      return;
    }
    if (slot < 0) {
      if (!change.needsSlot) return;
      slot = this.#skus.append(change.view, change.skuStart, change.skuEnd, this.#room);
      this.#name(slot, submission);
    }
    if (change.version !== NO_VERSION) this.#amounts.version[slot] = change.version;
    if (change.fields & DELETED) this.#remove(slot);
    else this.#set(slot);
  }

  /** Ends a full sync. */
  removeUnnamed(submission: number, tally: Tally): void {
    for (let slot = 0; slot < this.#skus.count; slot++) {
      if (this.#named.by[slot] === submission) {
        if (this.#named.currency[slot] !== 0) tally.kept++;
      } else if (this.#currency[slot] !== 0) {
        this.#name(slot, submission);
        this.#remove(slot);
        tally.removed++;
      }
    }
  }

  /** Where `forIndex` or anything is reindexed, the attributes outlive the draft. */
  finish(forIndex: boolean): EditedBlock {
    const slots = this.#skus.count;
    const { attributes, amounts } = this.#stored;
    const { basePrice, cost, version } = this.#amounts;
    const edited: number[] = [];
    const reindexed: number[] = [];
    let amountsChanged = false;
    for (const slot of this.#touched) {
      const isNew = slot >= attributes.slots;
      const moved = isNew || basePrice[slot] !== amounts.basePrice[slot] || cost[slot] !== amounts.cost[slot];
      const reselected = isNew || this.#attributesDiffer(slot);
      amountsChanged ||= moved || version[slot] !== amounts.version[slot];
      if (reselected) reindexed.push(slot);
      if (isNew ? this.#currency[slot] !== 0 : moved || reselected) edited.push(slot);
    }
    return {
      skus: this.#skus,
      attributes: forIndex || reindexed.length > 0 ? this.#buildAttributes(slots) : attributes,
      amounts: {
        basePrice: basePrice.subarray(0, slots),
        cost: cost.subarray(0, slots),
        version: version.subarray(0, slots),
      },
      live: this.#live,
      edited,
      reindexed,
      amountsChanged,
    };
  }

  /** The most prices that may still be added. */
  get #room(): number {
    return Math.min(this.#brand.length - this.#skus.count, PRICES_PER_BLOCK);
  }

  /** False if this submission named the slot before. */
  #name(slot: number, submission: number): boolean {
    const { by, basePrice, currency } = this.#named;
    if (by[slot] === submission) return false;
    if (by[slot] === UNTOUCHED) this.#touched.push(slot);
    by[slot] = submission;
    basePrice[slot] = this.#amounts.basePrice[slot];
    currency[slot] = this.#currency[slot];
    return true;
  }

  #objection(slot: number, guarded: boolean): string | undefined {
    if (slot < 0 || this.#currency[slot] === 0) {
      if (!this.#change.needsSlot) return NEW_PRICE_NEEDS;
      if (this.#live >= PRICES_PER_BLOCK) {
        return `A channel holds at most ${LIMITS.pricesPerChannel.toLocaleString('en')} prices`;
      }
    }
    // Against what was stored, not against an earlier row of the same request.
    const { basePrice, currency } = this.#named;
    return guarded && slot >= 0 && currency[slot] !== 0
      ? guardObjection(this.#change, basePrice[slot], currency[slot])
      : undefined;
  }

  #set(slot: number): void {
    const change = this.#change;
    const { fields } = change;
    if (this.#currency[slot] === 0) this.#live++;
    if (fields & BASE_PRICE) this.#amounts.basePrice[slot] = change.basePrice;
    if (fields & COST) this.#amounts.cost[slot] = change.cost;
    if (fields & BASE_CURRENCY) this.#currency[slot] = change.baseCurrency;
    if (fields & BRAND) this.#brand[slot] = change.brand;
    if (fields & CATEGORIES) this.#categories.set(slot, change.categoriesAt);
    if (fields & TAGS) this.#tags.set(slot, change.tagsAt);
  }

  /** The slot stays, with its SKU and version: history, projections and late changes all need it. */
  #remove(slot: number): void {
    if (this.#currency[slot] !== 0) this.#live--;
    this.#currency[slot] = 0;
    this.#brand[slot] = 0;
    this.#amounts.basePrice[slot] = 0;
    this.#amounts.cost[slot] = NO_COST;
    this.#categories.clear(slot);
    this.#tags.clear(slot);
  }

  #attributesDiffer(slot: number): boolean {
    const { baseCurrency, brand } = this.#stored.attributes;
    return (
      this.#currency[slot] !== baseCurrency[slot] ||
      this.#brand[slot] !== brand[slot] ||
      this.#categories.differs(slot) ||
      this.#tags.differs(slot)
    );
  }

  #buildAttributes(slots: number): AttributeColumns {
    return {
      slots,
      baseCurrency: this.#currency.slice(0, slots),
      brand: this.#brand.slice(0, slots),
      categories: this.#categories.build(slots),
      tags: this.#tags.build(slots),
    };
  }
}
