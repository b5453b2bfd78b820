import type { Objection, PriceMove } from '../../schemas/preview.js';
import { blocksOfChannels } from '../catalog/catalog.js';
import type { BlockRef } from '../catalog/types.js';
import { priceKey } from '../catalog/vbucket.js';
import { GUARD_FACTOR } from '../changes/row-guard.js';
import type { Engine } from '../engine.js';
import { EXCLUDED, REMOVED, statusOfState } from '../pricing/columns.js';
import type { Pricer } from '../pricing/pricer.js';
import { heap } from '../storage/allocator.js';
import { CHECKED_IN_FULL, type Comparison } from './comparison.js';
import { inputsOf, type ReadOptions, readBlocks } from './read-blocks.js';
import type { Tally } from './tally.js';

const LISTED_CHANNELS = 10;

/** The reasons for which the guard would refuse a change that has been compared. */
export async function objectionsTo(
  engine: Engine,
  comparison: Comparison,
  tally: Tally,
  rateMoves: readonly string[],
  options: ReadOptions,
): Promise<Objection[]> {
  const objections = rateMoves.map((message): Objection => ({ code: 'rate_move', message, examples: [] }));
  const prices = (count: number): string =>
    `${comparison.sampled ? 'At least ' : ''}${count.toLocaleString('en')} price${count === 1 ? '' : 's'}`;

  if (tally.largeMoves.count > 0) {
    const examples = await tally.largeMoves.named(engine);
    const { before, after } = examples[0];
    const example = `${keyOf(examples[0])} from ${before.price} to ${after.price} ${after.currency}`;
    const message = `${prices(tally.largeMoves.count)} would move by more than a factor of ${GUARD_FACTOR}, such as ${example}.`;
    objections.push({ code: 'large_move', message, examples });
  }
  if (tally.unpriced.count > 0) {
    const examples = await tally.unpriced.named(engine);
    const example = `${keyOf(examples[0])} in ${examples[0].after.currency}`;
    const message = `${prices(tally.unpriced.count)} would be left unpriced (no exchange rate, or 10^11 or more), such as ${example}.`;
    objections.push({ code: 'unpriced', message, examples });
  }
  const emptied: string[] = [];
  for (const channel of [...tally.excludingChannels].sort()) {
    if (await excludesAll(engine, comparison.after.pricer, channel, options)) emptied.push(channel);
    if (emptied.length > LISTED_CHANNELS) break;
  }
  if (emptied.length > 0) {
    const names = emptied.map((channel, i) => (i < LISTED_CHANNELS ? `"${channel}"` : 'and more')).join(', ');
    const message = `Every price would be excluded in the channel${emptied.length === 1 ? '' : 's'} ${names}.`;
    objections.push({ code: 'channel_excluded', message, examples: [] });
  }
  return objections;
}

function keyOf({ channel, sku }: PriceMove): string {
  return priceKey(channel, sku);
}

/** Looks beyond the change's scope, for a price that stays on sale. As a rule, the first block has one. */
async function excludesAll(
  engine: Engine,
  pricer: Pricer,
  channel: string,
  options: ReadOptions,
): Promise<boolean> {
  const needsSkus = ({ vBucket }: BlockRef): boolean => pricer.needsSkus(channel, vBucket);
  const statuses = readBlocks(engine, blocksOfChannels([channel]), needsSkus, options, (block) => {
    const found: number[] = [];
    pricer.inspect(inputsOf(block, needsSkus(block), heap), ({ state, rows }) => {
      found.push(...state.subarray(0, rows).map(statusOfState));
    });
    return found.filter((status) => status !== REMOVED);
  });
  let excluded = 0;
  for await (const live of statuses) {
    if (live.some((status) => status !== EXCLUDED)) return false;
    excluded += live.length;
    if (excluded > CHECKED_IN_FULL) break;
  }
  return true;
}
