import type { Allocator } from '../storage/allocator.js';
import type { Column } from '../storage/binary.js';
import type { PricingInputs, TermLists } from './columns.js';

/** A block of only these slots, so that a narrow change prices a few prices and not all their neighbours. */
export function selectSlots(
  inputs: PricingInputs,
  slots: readonly number[],
  memory: Allocator,
): PricingInputs {
  const { channel, vBucket, attributes, amounts, skus } = inputs;
  const { length } = slots;
  if (length === attributes.slots) return inputs;
  const pick = <Values extends Column>(source: Values, target: Values): Values => {
    for (let row = 0; row < length; row++) target[row] = source[slots[row]];
    return target;
  };
  return {
    channel,
    vBucket,
    attributes: {
      slots: length,
      baseCurrency: pick(attributes.baseCurrency, memory.ints(length)),
      brand: pick(attributes.brand, memory.ints(length)),
      categories: pickLists(attributes.categories, slots, memory),
      tags: pickLists(attributes.tags, slots, memory),
    },
    amounts: {
      basePrice: pick(amounts.basePrice, memory.floats(length)),
      cost: pick(amounts.cost, memory.floats(length)),
    },
    skus: skus && { find: (sku) => slots.indexOf(skus.find(sku)) },
  };
}

function pickLists(source: TermLists, slots: readonly number[], memory: Allocator): TermLists {
  const starts = memory.ints(slots.length + 1);
  const ids = memory.ints(source.ids.length);
  let end = 0;
  starts[0] = 0;
  slots.forEach((slot, row) => {
    for (let at = source.starts[slot]; at < source.starts[slot + 1]; at++) ids[end++] = source.ids[at];
    starts[row + 1] = end;
  });
  return { starts, ids };
}
