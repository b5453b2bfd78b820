import type { StoredCampaign } from '../../schemas/campaign.js';
import type { SettingDraft } from '../../schemas/setting.js';
import type { Engine } from '../engine.js';
import type { Change } from '../rulebook/commit.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { campaignChange } from './campaign-change.js';
import type { CampaignDraft } from './parse-campaign.js';
import { existingCampaign, readSavedSettings } from './state.js';

/** No saved campaign has this id. */
const UNSAVED = 'unsaved';

/** The record that saving a draft starts from. The clock has yet to place it. */
export function storedCampaign(
  rulebook: Rulebook,
  id: string,
  { name, schedule, settings }: CampaignDraft,
  before: StoredCampaign | undefined,
): StoredCampaign {
  const savedIn = rulebook.revision + 1;
  const fresh = { id, createdIn: savedIn, startedIn: null, run: null, changedAt: 0, jobsIn: [] };
  return { ...fresh, ...before, name, schedule, settingCount: settings.length, savedIn };
}

/** A saved campaign, an edit of one or a new one, as if it started now. For previews and the guard. */
export async function trialChange(
  engine: Engine,
  rulebook: Rulebook,
  campaign: string | { id?: string; settings: SettingDraft[] },
): Promise<Change> {
  const { id, settings } = typeof campaign === 'string' ? { id: campaign, settings: undefined } : campaign;
  const before = id === undefined ? undefined : existingCampaign(rulebook, id);
  const drafts = settings ?? (await readSavedSettings(engine, before ? [before] : []))[0];
  const startsAt = new Date(engine.clock.now()).toISOString();
  const draft = { name: before?.name ?? '', schedule: { startsAt }, settings: drafts };
  const after = {
    ...storedCampaign(rulebook, id ?? UNSAVED, draft, before),
    startedIn: rulebook.revision + 1,
  };
  return campaignChange(rulebook, 'Tried a campaign', [{ id: after.id, before, after, drafts }]);
}
