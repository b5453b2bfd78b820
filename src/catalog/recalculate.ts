import type { PricingInputs, ResultColumns } from '../pricing/columns.js';
import { selectSlots } from '../pricing/select-slots.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import type { Allocator } from '../storage/allocator.js';
import type { StoredBlock } from './stored-block.js';

const RESULTS = ['state', 'price', 'regularPrice', 'discounts'] as const;

export function resultColumns(slots: number, memory: Allocator): ResultColumns {
  return {
    state: memory.ints(slots),
    price: memory.floats(slots),
    regularPrice: memory.floats(slots),
    discounts: memory.ints(slots),
  };
}

/** Whether bringing the block up to this rulebook takes its SKUs. */
export function needsSkus(rulebook: Rulebook, { channel, vBucket, info }: StoredBlock): boolean {
  return (
    rulebook.pricer.needsSkus(channel, vBucket) ||
    (rulebook.affectedSince(info.stamp)?.needsSkus(channel, vBucket) ?? false)
  );
}

/** The slots that were edited, and those that a revision since the stamp could move. Undefined for all. */
export function staleSlots(
  rulebook: Rulebook,
  stamp: number,
  inputs: PricingInputs,
  edited: readonly number[],
): number[] | undefined {
  const few = inputs.attributes.slots / 2;
  const matcher = rulebook.affectedSince(stamp);
  if (!matcher || edited.length > few || matcher.coverage(inputs.channel, inputs.vBucket) === 'all')
    return undefined;
  const affected = matcher.slots(inputs);
  if (affected.length + edited.length > few) return undefined;
  return edited.length === 0 ? affected : [...new Set([...affected, ...edited])].sort((a, b) => a - b);
}

/** A block's results with some slots, or all, calculated anew. */
export function recalculated(
  { pricer }: Rulebook,
  inputs: PricingInputs,
  before: ResultColumns,
  slots: readonly number[] | undefined,
  memory: Allocator,
): ResultColumns {
  const fresh = resultColumns(slots?.length ?? inputs.attributes.slots, memory);
  if (slots?.length !== 0) pricer.price(slots ? selectSlots(inputs, slots, memory) : inputs, fresh);
  if (!slots) return fresh;
  const after = resultColumns(inputs.attributes.slots, memory);
  for (const name of RESULTS) {
    const [target, source] = [after[name], fresh[name]];
    target.set(before[name]);
    for (let row = 0; row < slots.length; row++) target[slots[row]] = source[row];
  }
  return after;
}
