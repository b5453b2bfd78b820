import type { StoredCampaign } from '../../schemas/campaign.js';
import { sum } from '../collections.js';
import type { Engine } from '../engine.js';
import { LIMITS } from '../limits.js';
import { type Change, commit, SYSTEM } from '../rulebook/commit.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import { campaignChange, endsRun, startsRun, type Transition } from './campaign-change.js';
import { asOf, campaignTime, nextBoundary, readSavedSettings } from './state.js';

const NAMES_IN_SUMMARY = 3;

type Due = Transition & { before: StoredCampaign; after: StoredCampaign };

/**
 * Brings every campaign to where the clock has it, as one revision. A scheduler that races another loses
 * its insert, looks again and finds nothing to do. Resolves to the time of the next boundary.
 */
export async function fireBoundaries(engine: Engine): Promise<number> {
  let next = Number.POSITIVE_INFINITY;
  const revision = await commit(engine, SYSTEM, (rulebook) => {
    const now = campaignTime(engine, rulebook);
    next = Number.POSITIVE_INFINITY;
    const due: Due[] = [];
    for (const before of rulebook.campaigns) {
      const after = nextBoundary(before) <= now ? asOf(before, rulebook, now) : before;
      if (after !== before) due.push({ id: before.id, before, after });
      next = Math.min(next, nextBoundary(after));
    }
    return boundaryChange(engine, rulebook, due);
  });
  if (revision) engine.log.info({ revision: revision.number, jobId: revision.job?.id }, revision.summary);
  return next;
}

async function boundaryChange(engine: Engine, rulebook: Rulebook, due: Due[]): Promise<Change | undefined> {
  const ending = due.filter(endsRun);
  const others = due.filter((change) => !startsRun(change) && !endsRun(change));
  const room =
    LIMITS.settings - rulebook.settings.length + sum(ending.map(({ before }) => before.settingCount));
  // The later start gets the higher ids, as it would have had no boundary been missed.
  const starting = fitting(
    due.filter(startsRun).sort((a, b) => (a.after.run?.start ?? 0) - (b.after.run?.start ?? 0)),
    room,
  );
  if (ending.length + starting.length + others.length === 0) return undefined;
  const drafts = await readSavedSettings(
    engine,
    starting.map(({ after }) => after),
  );
  const summary = [
    ...phrase('Ended', ending),
    ...phrase('Started', starting),
    ...phrase(
      'Continued',
      others.filter(({ after }) => after.startedIn !== null),
    ),
    ...phrase(
      'Missed a run of',
      others.filter(({ after }) => after.startedIn === null),
    ),
  ].join('. ');
  return campaignChange(rulebook, summary, [
    ...ending,
    ...starting.map((change, i) => ({ ...change, drafts: drafts[i] })),
    ...others,
  ]);
}

/** A campaign that would overfill the rulebook waits, and shows as late. It must not hold up the others. */
function fitting(starting: readonly Due[], room: number): Due[] {
  let left = room;
  return starting.filter(({ after }) => {
    if (after.settingCount > left) return false;
    left -= after.settingCount;
    return true;
  });
}

function phrase(verb: string, changes: readonly Due[]): string[] {
  if (changes.length === 0) return [];
  const names = changes.slice(0, NAMES_IN_SUMMARY).map(({ after }) => `"${after.name}"`);
  const more = changes.length > names.length ? ` and ${changes.length - names.length} more` : '';
  return [`${verb} ${changes.length === 1 ? 'campaign' : 'campaigns'} ${names.join(', ')}${more}`];
}
