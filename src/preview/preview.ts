import type { Preview } from '../../schemas/preview.js';
import type { Setting } from '../../schemas/setting.js';
import type { Engine } from '../engine.js';
import type { Change } from '../rulebook/commit.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { Comparison } from './comparison.js';
import { objectionsTo } from './objections.js';
import { RateMoves } from './rate-moves.js';
import type { ReadOptions } from './read-blocks.js';
import { Tally } from './tally.js';
import { Wins, warningsOf } from './warnings.js';

export interface PreviewOptions extends ReadOptions {
  /** Allows a sample where the scope is large. */
  sample?: boolean;
  /** The settings to warn of, each with its position in the request. */
  positions?: ReadonlyMap<Setting, number>;
}

/** What a change would do. It writes nothing. */
export async function previewChange(
  engine: Engine,
  rulebook: Rulebook,
  change: Change,
  { positions = new Map(), ...options }: PreviewOptions,
): Promise<Preview> {
  const comparison = new Comparison(engine, rulebook, change);
  const tally = new Tally();
  const wins = new Wins(comparison.after.pricer.table, [...positions.keys()]);
  const rateMoves = new RateMoves();
  rateMoves.addSettings(rulebook, comparison.after, change);
  for await (const compared of comparison.blocks({ ...options, inspectAfter: (slice) => wins.add(slice) })) {
    tally.add(compared);
    rateMoves.addBlock(compared);
  }
  return {
    revision: rulebook.revision,
    sampled: comparison.sampled,
    prices: tally.counts(comparison.total),
    histogram: tally.histogram(),
    largestRises: await tally.rises.named(engine),
    largestFalls: await tally.falls.named(engine),
    warnings: warningsOf(positions, comparison, wins),
    objections: await objectionsTo(engine, comparison, tally, rateMoves.messages, options),
  };
}
