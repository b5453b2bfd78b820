import type { Job } from '../../schemas/job.js';
import type { Revision } from '../../schemas/revision.js';
import { campaignChange, startsRun } from '../campaigns/campaign-change.js';
import { isByUser, undoCampaigns } from '../campaigns/undo.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { hasJob, jobRevision, type RevisionWithJob, readJob } from '../jobs/read-jobs.js';
import { readRevisions } from './audit.js';
import { type Caller, type Change, commit } from './commit.js';
import type { Rulebook } from './rulebook.js';

/** Undoes a job's change as a new revision. It is the brake, so the guard does not hold it up. */
export async function revertJob(engine: Engine, caller: Caller, jobId: string): Promise<Job> {
  const revision = await jobRevision(engine, jobId);
  const reverting = await commit(engine, caller, async (rulebook) => ({
    ...(await inverseOf(engine, rulebook, revision)),
    reverts: revision.number,
  }));
  if (!hasJob(reverting)) throw new Error(`Revision ${reverting.number} has no job`);
  return readJob(engine, reverting);
}

async function inverseOf(engine: Engine, rulebook: Rulebook, revision: RevisionWithJob): Promise<Change> {
  const { number, put, replaced, job } = revision;
  const summary = `Reverted revision ${number}${revision.reverts === undefined ? `: ${revision.summary}` : ''}`;
  if (put.length + replaced.length === 0) throw refusal(revision, 'it changed no setting');
  if (!revision.campaigns) {
    await refuseIfTouched(engine, rulebook, revision, new Set());
    return { summary, job: { type: job.type, externalId: job.externalId }, put: replaced, replaced: put };
  }

  const transitions = await undoCampaigns(engine, rulebook, revision);
  // Campaigns share a revision by chance. One whose run is over must not keep the others from being stopped.
  const undone = new Set(transitions.map(({ id }) => id));
  const unaffected = revision.campaigns.filter(({ id }) => undone.size > 0 && !undone.has(id));
  await refuseIfTouched(engine, rulebook, revision, new Set(unaffected.map(({ id }) => id)));
  const change = campaignChange(rulebook, summary, transitions);
  if (change.job) return change;
  throw refusal(revision, "its campaign's run is over. To run it again, change the campaign's times");
}

/** A later change that was itself reverted does not count, so that changes can be undone one by one. */
async function refuseIfTouched(
  engine: Engine,
  rulebook: Rulebook,
  revision: RevisionWithJob,
  ignoredCampaigns: ReadonlySet<string | undefined>,
): Promise<void> {
  const settings = [...revision.put, ...revision.replaced];
  const ids = new Set(settings.filter(({ campaign }) => !ignoredCampaigns.has(campaign)).map(({ id }) => id));
  // Bringing back a campaign as it stood would also lose a later change of its name or times.
  const restored = new Set(
    revision.campaigns
      ?.filter((change) => !startsRun(change) && !ignoredCampaigns.has(change.id))
      .map(({ id }) => id),
  );
  const reasons = new Map<number | undefined, string>();
  for await (const later of readRevisions(engine, revision.number + 1, rulebook.revision, 1)) {
    const setting = [...later.put, ...later.replaced].find(({ id }) => ids.has(id));
    const campaign = later.campaigns?.find((change) => restored.has(change.id) && isByUser(change));
    const touched = setting ? `setting ${setting.id}` : campaign && `campaign ${campaign.id}`;
    if (reasons.delete(later.reverts)) continue;
    if (later.reverts === revision.number) reasons.set(later.number, `${named(later)} has reverted it`);
    else if (touched)
      reasons.set(later.number, `${named(later)} has since changed ${touched}: ${later.summary}`);
  }
  const latest = [...reasons.values()].at(-1);
  if (latest) throw refusal(revision, latest);
}

function named({ number, author }: Revision): string {
  return `revision ${number}, by ${author},`;
}

function refusal({ job }: RevisionWithJob, reason: string): RepriceError {
  return new RepriceError('conflict', `Job ${job.id} cannot be reverted: ${reason}`);
}
