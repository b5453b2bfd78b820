import type { HistogramBin, PreviewCounts } from '../../schemas/preview.js';
import { GUARD_FACTOR } from '../changes/row-guard.js';
import { currencyOfState, EXCLUDED, PRICED, statusOfState, UNPRICED } from '../pricing/columns.js';
import type { ComparedBlock } from './comparison.js';
import { Moves } from './moves.js';
import { AT_FLOOR, differs, UNDER_COST } from './priced-side.js';

const MOVERS = 10;
const EXAMPLES = 5;
/** Percents. The outermost bins are beyond the guard's factor. */
const EDGES = [-100, -75, -50, -25, -10, -5, -1, 0, 1, 5, 10, 25, 50, 100, 300];
const FIRST_RISE = EDGES.indexOf(0);

/** Adds up what a change does to the prices that are compared. */
export class Tally {
  readonly rises: Moves = new Moves(MOVERS);
  readonly falls: Moves = new Moves(MOVERS);
  readonly largeMoves: Moves = new Moves(EXAMPLES);
  readonly unpriced: Moves = new Moves(EXAMPLES);
  /** The channels in which the change excludes a price. */
  readonly excludingChannels: Set<string> = new Set();
  readonly #bins: Float64Array = new Float64Array(EDGES.length);
  readonly #counts = {
    checked: 0,
    changed: 0,
    reachedFloor: 0,
    underCost: 0,
    lostPrice: 0,
    gainedPrice: 0,
    changedCurrency: 0,
  };

  add(compared: ComparedBlock): void {
    const { before, after, slots } = compared;
    const counts = this.#counts;
    counts.checked += slots.length;
    for (let row = 0; row < slots.length; row++) {
      const newFlags = after.flags[row] & ~before.flags[row];
      if (newFlags & AT_FLOOR) counts.reachedFloor++;
      if (newFlags & UNDER_COST) counts.underCost++;
      if (!differs(before, after, row)) continue;
      counts.changed++;
      if (before.state[row] !== after.state[row]) this.#addStateChange(compared, row);
      else if (before.price[row] !== after.price[row]) this.#addMove(compared, row);
    }
  }

  counts(total: number): PreviewCounts {
    const { checked, changed, ...rest } = this.#counts;
    return { total, checked, changed, rose: this.rises.count, fell: this.falls.count, ...rest };
  }

  histogram(): HistogramBin[] {
    return EDGES.map((from, bin) => ({ from, to: EDGES[bin + 1] ?? null, count: this.#bins[bin] }));
  }

  #addMove(compared: ComparedBlock, row: number): void {
    const { before, after } = compared;
    const old = before.price[row];
    const now = after.price[row];
    const percent = ((now - old) * 100) / old;
    this.#bins[binOf(percent)]++;
    (now > old ? this.rises : this.falls).add(compared, row, Math.abs(percent));
    const high = Math.max(old, now);
    const low = Math.min(old, now);
    if (high > low * GUARD_FACTOR && high - low > Math.max(before.step[row], after.step[row])) {
      this.largeMoves.add(compared, row, high / low);
    }
  }

  #addStateChange(compared: ComparedBlock, row: number): void {
    const { before, after, block } = compared;
    const counts = this.#counts;
    if (currencyOfState(before.state[row]) !== currencyOfState(after.state[row])) counts.changedCurrency++;
    const old = statusOfState(before.state[row]);
    const now = statusOfState(after.state[row]);
    if (old === now) return;
    if (old === PRICED) counts.lostPrice++;
    if (now === PRICED) counts.gainedPrice++;
    if (now === UNPRICED) this.unpriced.add(compared, row, 0);
    if (now === EXCLUDED) this.excludingChannels.add(block.channel);
  }
}

function binOf(percent: number): number {
  let bin = FIRST_RISE;
  if (percent < 0) while (bin > 0 && percent < EDGES[bin]) bin--;
  else while (bin < EDGES.length - 1 && percent > EDGES[bin + 1]) bin++;
  return bin;
}
