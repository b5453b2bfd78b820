import type { Setting, SettingDraft } from '../../schemas/setting.js';
import { groupBy } from '../collections.js';

/** The same for a setting and for the draft that it was made from. */
export function contentOf(setting: SettingDraft & Partial<Setting>): string {
  return JSON.stringify({ ...setting, id: undefined, campaign: undefined });
}

function kindOf(setting: SettingDraft): string {
  return setting.type === 'discount' && setting.stack ? 'stacked' : setting.type;
}

/**
 * An id for each draft of a campaign whose `members` are in the rulebook. A discount's id decides when it
 * began, for `priorPrice`, so an unchanged setting keeps its id and a changed one is edited in place.
 */
export function assignIds(
  members: readonly Setting[],
  drafts: readonly SettingDraft[],
  newId: () => number,
): number[] {
  const byContent = groupBy(members.toReversed(), contentOf);
  const unchanged = drafts.map((draft) =>
    members.length > 0 ? byContent.get(contentOf(draft))?.pop() : undefined,
  );
  const taken = new Set(unchanged);
  const spare = groupBy(members.filter((member) => !taken.has(member)).toReversed(), kindOf);
  const ids = drafts.map((draft, i) => (unchanged[i] ?? spare.get(kindOf(draft))?.pop())?.id ?? newId());

  // Ids settle ties, so they must rise in the campaign's order. Competing discounts tie only at one price.
  for (const [kind, positions] of groupBy(drafts.keys(), (i) => kindOf(drafts[i]))) {
    if (kind === 'discount') continue;
    const rising = positions.map((i) => ids[i]).sort((a, b) => a - b);
    for (const [nth, i] of positions.entries()) ids[i] = rising[nth];
  }
  return ids;
}
