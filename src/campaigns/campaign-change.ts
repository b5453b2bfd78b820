import type { CampaignChange } from '../../schemas/campaign.js';
import type { Setting, SettingDraft } from '../../schemas/setting.js';
import { groupBy } from '../collections.js';
import type { Change } from '../rulebook/commit.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { assignIds, contentOf } from './assign-ids.js';
import { isActive } from './state.js';

const JOBS_KEPT = 20;

export interface Transition extends CampaignChange {
  /** What an active campaign is to have in the rulebook. Without them it keeps what it has. */
  drafts?: readonly SettingDraft[];
}

export function startsRun({ before, after }: CampaignChange): boolean {
  return !isActive(before) && isActive(after);
}

export function endsRun({ before, after }: CampaignChange): boolean {
  return isActive(before) && !isActive(after);
}

/** Takes campaigns to their new states, and their settings with them. Ids rise in the order given. */
export function campaignChange(
  rulebook: Rulebook,
  summary: string,
  transitions: readonly Transition[],
): Change {
  const membersOf = groupBy(rulebook.settings, (setting) => setting.campaign);
  let nextId = rulebook.snapshot.nextSettingId;
  const put: Setting[] = [];
  const replaced: Setting[] = [];
  const moving: Transition[] = [];

  const campaigns = transitions.map(({ drafts, ...change }): CampaignChange => {
    const { id, after } = change;
    const wanted = isActive(after) ? drafts : [];
    if (!wanted) return change;
    const members = new Map(membersOf.get(id)?.map((member) => [member.id, member]));
    const ids = assignIds([...members.values()], wanted, () => nextId++);
    const putBefore = put.length;
    for (const [i, draft] of wanted.entries()) {
      const member = members.get(ids[i]);
      if (member && contentOf(member) === contentOf(draft)) members.delete(member.id);
      else put.push({ id: ids[i], ...draft, campaign: id });
    }
    for (const member of members.values()) replaced.push(member);
    if (put.length === putBefore && members.size === 0) return change;
    moving.push(change);
    return {
      ...change,
      after: after && { ...after, jobsIn: [...after.jobsIn, rulebook.revision + 1].slice(-JOBS_KEPT) },
    };
  });

  const subject = moving.find(startsRun) ?? moving.at(0);
  const job = subject ? { type: 'Campaign' as const, externalId: subject.id } : null;
  return { summary, job, put, replaced, campaigns };
}
