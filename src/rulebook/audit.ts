import type { StoredCampaign } from '../../schemas/campaign.js';
import type { Revision, RevisionDetails, RevisionSummary } from '../../schemas/revision.js';
import { statusOf } from '../campaigns/state.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { damaged } from '../storage/format.js';

/** Few, since one revision may hold 250,000 settings. */
const REVISIONS_PER_READ = 8;

/** The committed revisions from one number to another, both included, upwards or downwards. */
export async function* readRevisions(
  engine: Engine,
  from: number,
  to: number,
  step: 1 | -1,
): AsyncGenerator<Revision> {
  for (let first = from; (to - first) * step >= 0; first += step * REVISIONS_PER_READ) {
    const length = Math.min(REVISIONS_PER_READ, Math.abs(to - first) + 1);
    const numbers = Array.from({ length }, (_, i) => first + i * step);
    for (const [i, revision] of (await engine.rulebooks.revisions(numbers)).entries()) {
      if (!revision) throw damaged(`Revision ${numbers[i]}`, 'it is missing');
      yield revision;
    }
  }
}

export async function* revisionsNewestFirst(engine: Engine, from: number): AsyncGenerator<RevisionSummary> {
  const newest = Math.min(from, (await engine.rulebooks.current()).revision);
  for await (const revision of readRevisions(engine, newest, 1, -1)) yield summaryOf(revision);
}

export async function readRevisionDetails(engine: Engine, number: number): Promise<RevisionDetails> {
  const [revision] = await engine.rulebooks.revisions([number]);
  if (!revision) throw new RepriceError('not_found', `There is no revision ${number}`);
  const { put, replaced, scope, campaigns = [] } = revision;
  return {
    ...summaryOf(revision),
    put,
    replaced,
    scope,
    campaigns: campaigns.map(({ id, before, after, settings }) => ({
      id,
      before: before && definitionOf(before),
      after: after && definitionOf(after),
      settings,
    })),
  };
}

function definitionOf(campaign: StoredCampaign): RevisionDetails['campaigns'][number]['after'] {
  return { name: campaign.name, ...campaign.schedule, status: statusOf(campaign) };
}

function summaryOf({ number, at, author, summary, job, put, replaced, reverts }: Revision): RevisionSummary {
  const earlier = new Set(replaced.map(({ id }) => id));
  const edited = put.filter(({ id }) => earlier.has(id)).length;
  const settings = { added: put.length - edited, edited, removed: replaced.length - edited };
  return { number, at: new Date(at).toISOString(), author, summary, job, settings, reverts };
}
