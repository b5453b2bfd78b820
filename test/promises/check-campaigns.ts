import { rulebooksOf } from './check-prices.js';
import type { History, Violation } from './history.js';

/** A campaign starts once at most and never early. A run ends only after every start and end is due. */
export function* checkCampaigns({ campaigns, ending }: History): Generator<Violation> {
  const inForce = new Set(
    rulebooksOf(ending.revisions)
      .at(-1)
      ?.map(({ name }) => name),
  );
  for (const { outcome, label, startsAt, endsAt, removal = 'refused' } of campaigns) {
    const starts = ending.revisions.filter(({ put }) => put.some(({ name }) => name === label));
    if (starts.length > (outcome === 'refused' ? 0 : 1)) {
      yield { promise: 3, detail: `The ${outcome} "${label}" started ${starts.length} times` };
    }
    if (starts.some(({ at }) => at < startsAt)) yield { promise: 1, detail: `"${label}" started early` };
    if (ending.unsettled) continue;
    const isOver = endsAt !== undefined || removal === 'acknowledged';
    if (isOver && inForce.has(label)) yield { promise: 1, detail: `"${label}" is over, and still in force` };
    if (!isOver && outcome === 'acknowledged' && removal === 'refused' && !inForce.has(label)) {
      yield { promise: 2, detail: `The acknowledged "${label}" is not in force` };
    }
  }
}
