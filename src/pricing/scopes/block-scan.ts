import type { AttributeColumns, PricingInputs } from '../columns.js';
import { EMPTY_LIST } from './candidates.js';
import { found } from './row-list.js';
import type { ChannelScopes, ScopeIndex } from './scope-index.js';

export type ScannedBlock = Omit<PricingInputs, 'amounts'>;

interface SlotSku {
  sku: string;
  /** The scopes that are anchored on it. */
  scopes: number[];
}

/** The most prices that are worked on at once. Their columns stay in the processor's cache. */
export const SLICE_ROWS: number = 2048;
/** Slices are shorter where so many scopes could match that the list of matches might outgrow this. */
const MAX_MATCHES = 8_000_000;

/*
 * A sieve for compound scopes: the entry for each category and tag of the price in hand holds the
 * current mark. Codes may share an entry, since a scope that passes is still tested in full.
 */
const SIEVE_MASK = 4095;
const sieve = new Int32Array(SIEVE_MASK + 1);
let mark = 0;

const { hits, compounds, matches } = found;

/** Finds the scopes that match a block's prices, other than those that match all of its channel. */
export class BlockScan {
  readonly channel: ChannelScopes;
  private readonly attributes: AttributeColumns;
  private readonly skuBySlot: Map<number, SlotSku>;

  constructor(
    private readonly index: ScopeIndex,
    block: ScannedBlock,
  ) {
    this.channel = index.inChannel(block.channel);
    this.attributes = block.attributes;
    this.skuBySlot = locateSkus(index, block);
  }

  /** Calls `visit` for each slice of the block, once `find` has been through it. */
  forEachSlice(visit: (from: number, to: number) => void): void {
    const { slots } = this.attributes;
    const rows = Math.min(SLICE_ROWS, Math.ceil(MAX_MATCHES / this.index.tests.length));
    for (let from = 0; from < slots; from += rows) {
      const to = Math.min(slots, from + rows);
      this.find(from, to);
      visit(from, to);
    }
  }

  /** Leaves the matches of the slots from `from` up to `to` in `found`. */
  find(from: number, to: number): void {
    const { attributes, channel } = this;
    hits.length = 0;
    compounds.length = 0;
    matches.length = 0;
    if (channel.withExceptions !== EMPTY_LIST) {
      for (let slot = from; slot < to; slot++) hits.push(slot - from, channel.withExceptions);
    }
    if (channel.brand) channel.brand.findForEach(attributes.brand, from, to);
    if (channel.category) channel.category.findForLists(attributes.categories, from, to);
    if (channel.tag) channel.tag.findForLists(attributes.tags, from, to);
    while (hits.length > 0) channel.lists.takeFirsts();
    this.testCompounds(from);
    for (const [slot, { scopes }] of this.skuBySlot) {
      if (slot >= from && slot < to) for (const scope of scopes) this.addIfMatching(scope, slot, from);
    }
  }

  /** The live slots that any scope matches, in order. Sets `hasMatched` to 1 for each scope that matches one. */
  matchingSlots(hasMatched?: Uint8Array): number[] {
    const { slots: count, baseCurrency } = this.attributes;
    const { universal } = this.channel;
    const isMatch = new Uint8Array(count);
    this.forEachSlice((from) => {
      const { rows, values, length } = matches;
      for (let at = 0; at < length; at++) {
        isMatch[from + rows[at]] = 1;
        if (hasMatched && baseCurrency[from + rows[at]] !== 0) hasMatched[values[at]] = 1;
      }
    });
    const slots = liveSlots(this.attributes, universal.length > 0 ? undefined : isMatch);
    if (hasMatched && slots.length > 0) for (const scope of universal) hasMatched[scope] = 1;
    return slots;
  }

  /** Tests any one scope that allows the block's channel. */
  isMatch(scope: number, slot: number): boolean {
    const test = this.index.tests[scope];
    const sku = test.sku || test.except?.sku ? this.skuBySlot.get(slot)?.sku : undefined;
    return test.matches(this.attributes, slot, sku);
  }

  private testCompounds(from: number): void {
    const { ints } = this.channel.lists;
    const { rows, values: lists, length } = compounds;
    let sievedRow = -1;
    for (let hit = 0; hit < length; hit++) {
      const row = rows[hit];
      const end = ints[lists[hit]];
      for (let at = lists[hit] + 1; at < end; at += 2) {
        const requiredCode = ints[at + 1];
        if (requiredCode !== 0) {
          if (sievedRow !== row) this.fillSieve(from + row);
          sievedRow = row;
          if (sieve[requiredCode & SIEVE_MASK] !== mark) continue;
        }
        this.addIfMatching(ints[at], from + row, from);
      }
    }
  }

  private addIfMatching(scope: number, slot: number, from: number): void {
    if (this.isMatch(scope, slot)) matches.push(slot - from, scope);
  }

  private fillSieve(slot: number): void {
    const { categories, tags } = this.attributes;
    const { terms } = this.index;
    mark = (mark + 1) & 0x3fffffff;
    for (let at = categories.starts[slot]; at < categories.starts[slot + 1]; at++) {
      const lineage = terms.lineage(categories.ids[at]);
      for (let depth = 0; depth < lineage.length; depth++) sieve[lineage[depth] & SIEVE_MASK] = mark;
    }
    for (let at = tags.starts[slot]; at < tags.starts[slot + 1]; at++) {
      sieve[terms.code(tags.ids[at]) & SIEVE_MASK] = mark;
    }
  }
}

/** The slots of prices that are not removed, of all or of those that are `chosen`. */
export function liveSlots({ slots: count, baseCurrency }: AttributeColumns, chosen?: Uint8Array): number[] {
  const slots: number[] = [];
  for (let slot = 0; slot < count; slot++) {
    if ((chosen === undefined || chosen[slot] === 1) && baseCurrency[slot] !== 0) slots.push(slot);
  }
  return slots;
}

function locateSkus(index: ScopeIndex, block: ScannedBlock): Map<number, SlotSku> {
  const bySlot = new Map<number, SlotSku>();
  for (const { sku, scope, excepted } of index.namedSkus(block.channel, block.vBucket)) {
    if (!block.skus) throw new Error(`A scope needs the SKUs of block ${block.channel}/${block.vBucket}`);
    const slot = block.skus.find(sku);
    if (slot < 0) continue;
    const named = bySlot.get(slot) ?? { sku, scopes: [] };
    bySlot.set(slot, named);
    if (!excepted) named.scopes.push(scope);
  }
  return bySlot;
}
