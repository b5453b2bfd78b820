import type { CampaignChange, StoredCampaign } from '../../schemas/campaign.js';
import type { Revision } from '../../schemas/revision.js';
import type { Engine } from '../engine.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { startsRun, type Transition } from './campaign-change.js';
import { asOf, campaignTime, isActive, readSavedSettings } from './state.js';
import { timetableOf } from './timetable.js';

/**
 * What reverting a revision does to its campaigns. A start is undone by ending that run; an edit, a removal
 * or a revert by bringing back the campaign as it stood. What the clock ended stays ended.
 */
export async function undoCampaigns(
  engine: Engine,
  rulebook: Rulebook,
  revision: Revision,
): Promise<Transition[]> {
  const now = campaignTime(engine, rulebook);
  const current = new Map(rulebook.campaigns.map((campaign) => [campaign.id, campaign]));
  const transitions: Transition[] = [];
  for (const change of revision.campaigns ?? []) {
    const { id, before: earlier } = change;
    const before = current.get(id);
    if (startsRun(change)) {
      const sameRun =
        before?.startedIn === revision.number || before?.run?.start === change.after?.run?.start;
      if (before && isActive(before) && sameRun)
        transitions.push({ id, before, after: withRunEnded(before, now) });
    } else if (earlier && isActive(earlier) && (revision.reverts !== undefined || isByUser(change))) {
      const { startedIn = null, jobsIn = earlier.jobsIn } = before ?? {};
      const after = asOf({ ...earlier, startedIn, jobsIn }, rulebook, now);
      const [drafts] = await readSavedSettings(engine, [after]);
      transitions.push({ id, before, after, drafts });
    }
  }
  return transitions;
}

/** True where the campaign was added, edited or removed, as opposed to moved on by the clock. */
export function isByUser({ before, after }: CampaignChange): boolean {
  return before?.savedIn !== after?.savedIn;
}

function withRunEnded(campaign: StoredCampaign, now: number): StoredCampaign {
  const run = campaign.run && timetableOf(campaign.schedule).runAfter(campaign.run);
  return { ...campaign, startedIn: null, run, changedAt: now };
}
