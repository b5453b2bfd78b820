import type { Engine } from '../engine.js';
import { csvCell } from '../files/csv-cells.js';
import type { Change } from '../rulebook/commit.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { Comparison } from './comparison.js';
import { differs, outcomeOf, percentOf } from './priced-side.js';

const HEADER =
  'channel,sku,oldPrice,newPrice,percent,oldRegularPrice,newRegularPrice,oldCurrency,newCurrency,oldStatus,newStatus\n';

/** A row for every price that a change would change, a block at a time. */
export async function* differenceCsv(
  engine: Engine,
  rulebook: Rulebook,
  change: Change,
  signal?: AbortSignal,
): AsyncGenerator<string> {
  yield HEADER;
  const blocks = new Comparison(engine, rulebook, change).blocks({ withSkus: true, signal });
  for await (const { block, slots, before, after } of blocks) {
    const channel = csvCell(block.channel);
    const skus = block.skus();
    let text = '';
    for (let row = 0; row < slots.length; row++) {
      if (!differs(before, after, row)) continue;
      const old = outcomeOf(before, row);
      const now = outcomeOf(after, row);
      text +=
        `${channel},${csvCell(skus.at(slots[row]))},${old.price ?? ''},${now.price ?? ''},` +
        `${percentOf(before, after, row) ?? ''},${old.regularPrice ?? ''},${now.regularPrice ?? ''},` +
        `${old.currency},${now.currency},${old.status},${now.status}\n`;
    }
    if (text !== '') yield text;
  }
}
