import type { CampaignStatus, Run, StoredCampaign } from '../../schemas/campaign.js';
import type { SettingDraft } from '../../schemas/setting.js';
import { SECOND } from '../clock.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { damaged } from '../storage/format.js';
import { timetableOf } from './timetable.js';

const LATE_AFTER = 5 * SECOND;

/** A process whose clock is behind must not undo what another's has done. */
export function campaignTime({ clock }: Engine, { snapshot }: Rulebook): number {
  return Math.max(clock.now(), snapshot.at);
}

export function isActive(campaign: StoredCampaign | undefined): boolean {
  return campaign !== undefined && campaign.startedIn !== null;
}

export function statusOf(campaign: StoredCampaign): CampaignStatus {
  if (isActive(campaign)) return 'active';
  return campaign.run ? 'scheduled' : 'ended';
}

/** Infinite if nothing more will happen by itself. */
export function nextBoundary(campaign: StoredCampaign): number {
  return (isActive(campaign) ? campaign.run?.end : campaign.run?.start) ?? Number.POSITIVE_INFINITY;
}

export function isLate(campaign: StoredCampaign, now: number): boolean {
  return now - nextBoundary(campaign) > LATE_AFTER;
}

/** Campaigns whose start or end is overdue. Anything but 0 means that wrong prices are in force. */
export function countLateCampaigns(rulebook: Rulebook, now: number): number {
  return rulebook.campaigns.filter((campaign) => isLate(campaign, now)).length;
}

/** The campaign as the clock has it at `now`, in the revision that follows this rulebook. */
export function asOf(campaign: StoredCampaign, rulebook: Rulebook, now: number): StoredCampaign {
  const run = timetableOf(campaign.schedule).runFrom(now);
  const startedIn = run && run.start <= now ? (campaign.startedIn ?? rulebook.revision + 1) : null;
  return { ...campaign, run, startedIn, changedAt: now };
}

/** The present run, if there is one, and those to come. */
export function* runsOf({ schedule, run }: StoredCampaign): Generator<Run> {
  for (let next = run; next; next = timetableOf(schedule).runAfter(next)) yield next;
}

export function existingCampaign(rulebook: Rulebook, id: string): StoredCampaign {
  const campaign = rulebook.campaigns.find((candidate) => candidate.id === id);
  if (!campaign) throw new RepriceError('not_found', `There is no campaign ${id}`);
  return campaign;
}

/** For each campaign, its settings as they were saved. */
export async function readSavedSettings(
  engine: Engine,
  campaigns: readonly StoredCampaign[],
): Promise<SettingDraft[][]> {
  if (campaigns.length === 0) return [];
  const revisions = await engine.rulebooks.revisions(campaigns.map(({ savedIn }) => savedIn));
  return campaigns.map(({ id, savedIn }, i) => {
    const settings = revisions[i]?.campaigns?.find((change) => change.id === id)?.settings;
    if (!settings)
      throw damaged(`Campaign ${id}`, `revision ${savedIn}, which holds its settings, is missing`);
    return settings;
  });
}
