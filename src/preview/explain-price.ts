import type { ExplainedPrice } from '../../schemas/explanation.js';
import { findPrice } from '../catalog/read-prices.js';
import type { Engine } from '../engine.js';
import { outcomeOf } from './priced-side.js';

/** Explains a price under the current rulebook, which a running job may not have brought it to yet. */
export async function explainPrice(engine: Engine, channel: string, sku: string): Promise<ExplainedPrice> {
  const { block, slot } = await findPrice(engine, channel, sku);
  const rulebook = await engine.rulebooks.current();
  const explanation = rulebook.pricer.explain(block, slot);
  const stored = outcomeOf(block.results, slot);
  const fields = ['status', 'currency', 'price', 'regularPrice'] as const;
  return {
    channel: block.channel,
    sku: block.skus.at(slot),
    revision: rulebook.revision,
    settled: fields.every((field) => stored[field] === explanation[field]),
    ...explanation,
  };
}
