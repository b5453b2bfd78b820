import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import type { Change } from '../rulebook/commit.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { previewChange } from './preview.js';

const QUOTED_OBJECTIONS = 5;

/** Throws a `guard` error, with the change's impact, where the change looks like a slip. */
export async function guardChange(engine: Engine, rulebook: Rulebook, change: Change): Promise<void> {
  if (change.put.length + change.replaced.length === 0) return;
  const impact = await previewChange(engine, rulebook, change, { sample: true, skipDamaged: true });
  if (impact.objections.length === 0) return;
  const reasons = impact.objections.slice(0, QUOTED_OBJECTIONS).map(({ message }) => message);
  throw new RepriceError('guard', `${reasons.join(' ')} Send it with confirm=true if that is meant.`, {
    extra: { sampled: impact.sampled, impact },
  });
}
