import { isDeepStrictEqual } from 'node:util';
import type { StoredCampaign } from '../../schemas/campaign.js';
import type { Revision } from '../../schemas/revision.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { newId } from '../ids.js';
import { LIMITS } from '../limits.js';
import { guardChange } from '../preview/guard.js';
import { MOST_CHECKS } from '../rulebook/change-settings.js';
import { type Caller, type Change, commit } from '../rulebook/commit.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { fireBoundaries } from './boundaries.js';
import { campaignChange, endsRun, startsRun } from './campaign-change.js';
import type { CampaignDraft } from './parse-campaign.js';
import { asOf, campaignTime, existingCampaign, readSavedSettings, statusOf } from './state.js';
import { storedCampaign, trialChange } from './trial.js';

/** Adds a campaign, or replaces the one with this id. If the clock has it running, it starts at once. */
export function saveCampaign(
  engine: Engine,
  caller: Caller,
  draft: CampaignDraft,
  id?: string,
): Promise<Revision> {
  const { name, settings } = draft;
  return commitGuarded(engine, caller, async (rulebook, guard) => {
    const before = id === undefined ? undefined : existingCampaign(rulebook, id);
    const stored = storedCampaign(rulebook, id ?? newId(engine.random), draft, before);
    // A new name must not release the brake on a run that was reverted.
    const isRenamed = before !== undefined && (await runsAlike(engine, before, draft));
    const after = isRenamed ? stored : asOf(stored, rulebook, campaignTime(engine, rulebook));
    if (after.run && !before?.run) checkRoom(rulebook);
    if (statusOf(after) === 'scheduled' && !isRenamed)
      await guard(await trialChange(engine, rulebook, { id, settings }));
    const transition = { id: after.id, before, after, settings, drafts: settings };
    const effect = startsRun(transition) ? ' and started' : endsRun(transition) ? ' and ended' : '';
    return campaignChange(rulebook, `${before ? 'Edited' : 'Added'}${effect} campaign "${name}"`, [
      transition,
    ]);
  });
}

export function removeCampaign(engine: Engine, caller: Caller, id: string): Promise<Revision> {
  return commitGuarded(engine, caller, async (rulebook) => {
    const before = existingCampaign(rulebook, id);
    return campaignChange(rulebook, `Removed campaign "${before.name}"`, [{ id, before }]);
  });
}

async function commitGuarded(
  engine: Engine,
  caller: Caller,
  decide: (rulebook: Rulebook, guard: (change: Change) => Promise<void>) => Promise<Change>,
): Promise<Revision> {
  // Otherwise a campaign could start on top of one whose end the scheduler has yet to see.
  await fireBoundaries(engine);
  let tries = 0;
  return commit(engine, caller, async (rulebook) => {
    const isGuarded = !caller.confirm && tries++ < MOST_CHECKS;
    const guard = async (change: Change): Promise<void> => {
      if (isGuarded) await guardChange(engine, rulebook, change);
    };
    const change = await decide(rulebook, guard);
    await guard(change);
    return change;
  });
}

async function runsAlike(engine: Engine, saved: StoredCampaign, draft: CampaignDraft): Promise<boolean> {
  if (!isDeepStrictEqual(saved.schedule, draft.schedule)) return false;
  const [settings] = await readSavedSettings(engine, [saved]);
  return isDeepStrictEqual(settings, draft.settings);
}

function checkRoom(rulebook: Rulebook): void {
  if (rulebook.campaigns.filter(({ run }) => run !== null).length < LIMITS.campaigns) return;
  const limit = LIMITS.campaigns.toLocaleString('en');
  throw new RepriceError('limit_exceeded', `At most ${limit} campaigns may be scheduled or active`);
}
