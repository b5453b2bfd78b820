import type {
  Campaign,
  CampaignReply,
  CampaignSummary,
  Run,
  StoredCampaign,
} from '../../schemas/campaign.js';
import type { Job } from '../../schemas/job.js';
import type { Revision } from '../../schemas/revision.js';
import type { Engine } from '../engine.js';
import { findProgress, hasJob } from '../jobs/read-jobs.js';
import { jobView } from '../jobs/view.js';
import { isActive, isLate, readSavedSettings, runsOf, statusOf } from './state.js';

function instant(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

function endOf(run: Run | null): string | null {
  return !run || run.end === null || run.continues ? null : instant(run.end);
}

function firstRuns(campaign: StoredCampaign, count: number): Run[] {
  const runs: Run[] = [];
  for (const run of runsOf(campaign)) if (runs.push(run) === count) break;
  return runs;
}

export function campaignSummary(campaign: StoredCampaign, now: number, runs?: number): CampaignSummary {
  const { id, name, schedule, run, settingCount } = campaign;
  const nextRun = isActive(campaign) ? firstRuns(campaign, 2).at(1) : run;
  return {
    id,
    name,
    ...schedule,
    status: statusOf(campaign),
    nextStart: nextRun ? instant(nextRun.start) : null,
    nextEnd: endOf(run),
    late: isLate(campaign, now),
    settingCount,
    runs: runs
      ? firstRuns(campaign, runs).map((one) => ({ start: instant(one.start), end: endOf(one) }))
      : undefined,
  };
}

export async function readCampaign(
  engine: Engine,
  campaign: StoredCampaign,
  runs?: number,
): Promise<Campaign> {
  const [settings] = await readSavedSettings(engine, [campaign]);
  const jobs: Job[] = [];
  for (const number of campaign.jobsIn) {
    const [revision] = await engine.rulebooks.revisions([number]);
    const job = await findJob(engine, revision);
    if (job) jobs.push(job);
  }
  return { ...campaignSummary(campaign, engine.clock.now(), runs), settings, jobs };
}

/** The answer to the request that saved or removed a campaign in this revision. */
export async function campaignReply(engine: Engine, revision: Revision): Promise<CampaignReply> {
  const { before, after } = revision.campaigns?.[0] ?? {};
  const campaign = after ?? (before && { ...before, startedIn: null, run: null });
  if (!campaign) throw new Error(`Revision ${revision.number} changed no campaign`);
  return { campaign: await readCampaign(engine, campaign), job: await findJob(engine, revision) };
}

async function findJob(engine: Engine, revision: Revision | undefined): Promise<Job | null> {
  if (!hasJob(revision)) return null;
  const progress = await findProgress(engine, revision);
  return progress ? jobView(revision, progress, engine.clock.now()) : null;
}
