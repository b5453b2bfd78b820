import type { AttributeColumns, PricingInputs, TermLists } from '../columns.js';
import { CANDIDATE_INTS, EMPTY_LIST } from './candidates.js';
import { grown } from './folded-terms.js';
import type { ChannelScopes, ScopeIndex } from './scope-index.js';
import { NO_MATCH } from './scope-test.js';
import type { ChannelTable } from './term-index.js';

export type ScannedBlock = Omit<PricingInputs, 'amounts'>;

interface SlotSku {
  sku: string;
  /** The scopes that are anchored on it. */
  scopes: number[];
}

/*
 * A sieve for compound scopes: the entry for each category and tag of the price in hand holds the
 * current mark. Codes may share an entry, since a scope that passes is still tested in full.
 */
const SIEVE_MASK = 4095;
const sieve = new Int32Array(SIEVE_MASK + 1);
let mark = 0;

/** Finds, for one price of a block at a time, the scopes that match it and not all of its channel. */
export class BlockScan {
  readonly channel: ChannelScopes;
  /** After `find`: each match's scope number and category depth. A scope may be there twice. */
  matches: Int32Array = new Int32Array(16);
  private end = 0;
  private isSieveFilled = false;
  private readonly attributes: AttributeColumns;
  private readonly skuBySlot: (SlotSku | undefined)[] | undefined;

  constructor(
    private readonly index: ScopeIndex,
    block: ScannedBlock,
  ) {
    this.channel = index.inChannel(block.channel);
    this.attributes = block.attributes;
    this.skuBySlot = locateSkus(index, block);
  }

  /** Fills `matches`, and returns where they end. */
  find(slot: number): number {
    const { attributes, channel } = this;
    this.end = 0;
    this.isSieveFilled = false;
    if (channel.withExceptions !== EMPTY_LIST) this.takeList(channel.withExceptions, slot);
    if (channel.brand) this.takeList(channel.brand.listOf(attributes.brand[slot]), slot);
    if (channel.category) this.takeLists(channel.category, attributes.categories, slot);
    if (channel.tag) this.takeLists(channel.tag, attributes.tags, slot);
    const named = this.skuBySlot?.[slot];
    if (named) for (const scope of named.scopes) this.takeIfMatching(scope, slot);
    return this.end;
  }

  /** Tests any one scope that allows the block's channel. */
  depthOf(scope: number, slot: number): number {
    return this.index.tests[scope].match(this.attributes, slot, this.skuBySlot?.[slot]?.sku);
  }

  private takeLists(table: ChannelTable, { starts, ids }: TermLists, slot: number): void {
    for (let at = starts[slot]; at < starts[slot + 1]; at++) this.takeList(table.listOf(ids[at]), slot);
  }

  private takeList(list: number, slot: number): void {
    const { ints } = this.channel.lists;
    for (let at = list + 1; at < ints[list]; at += CANDIDATE_INTS) {
      const depth = ints[at + 1];
      if (depth >= 0) this.take(ints[at], depth);
      else if (~depth === 0 || this.mayCarry(~depth, slot)) this.takeIfMatching(ints[at], slot);
    }
  }

  private takeIfMatching(scope: number, slot: number): void {
    const depth = this.depthOf(scope, slot);
    if (depth !== NO_MATCH) this.take(scope, depth);
  }

  private take(scope: number, depth: number): void {
    if (this.end + CANDIDATE_INTS > this.matches.length) {
      this.matches = grown(this.matches, this.end + CANDIDATE_INTS);
    }
    this.matches[this.end++] = scope;
    this.matches[this.end++] = depth;
  }

  private mayCarry(code: number, slot: number): boolean {
    if (!this.isSieveFilled) this.fillSieve(slot);
    return sieve[code & SIEVE_MASK] === mark;
  }

  private fillSieve(slot: number): void {
    const { categories, tags } = this.attributes;
    const { terms } = this.index;
    mark = (mark + 1) | 0;
    for (let at = categories.starts[slot]; at < categories.starts[slot + 1]; at++) {
      const lineage = terms.lineage(categories.ids[at]);
      for (let depth = 0; depth < lineage.length; depth++) sieve[lineage[depth] & SIEVE_MASK] = mark;
    }
    for (let at = tags.starts[slot]; at < tags.starts[slot + 1]; at++) {
      sieve[terms.code(tags.ids[at]) & SIEVE_MASK] = mark;
    }
    this.isSieveFilled = true;
  }
}

function locateSkus(index: ScopeIndex, block: ScannedBlock): (SlotSku | undefined)[] | undefined {
  const named = index.namedSkus(block.channel, block.vBucket);
  if (named.length === 0) return undefined;
  if (!block.skus) throw new Error(`A scope needs the SKUs of block ${block.channel}/${block.vBucket}`);
  const bySlot = new Array<SlotSku | undefined>(block.attributes.slots);
  for (const { sku, scope, excepted } of named) {
    const slot = block.skus.find(sku);
    if (slot < 0) continue;
    bySlot[slot] ??= { sku, scopes: [] };
    if (!excepted) bySlot[slot].scopes.push(scope);
  }
  return bySlot;
}
