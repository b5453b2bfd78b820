import type { StoredCampaign } from '../../schemas/campaign.js';
import type { RememberedRequest, Revision, RulebookSnapshot } from '../../schemas/revision.js';
import type { Setting } from '../../schemas/setting.js';
import { DAY } from '../clock.js';
import type { TermTable } from '../pricing/columns.js';
import type { Matcher } from '../pricing/match.js';
import { PRICING_VERSION, Pricer } from '../pricing/pricer.js';
import { RecentScopes } from './recent-scopes.js';

/** After that an ended campaign is only in the audit list. */
const ENDED_CAMPAIGN_DAYS = 90;

export const EMPTY_RULEBOOK: RulebookSnapshot = {
  revision: 0,
  at: 0,
  pricingVersion: PRICING_VERSION,
  nextSettingId: 1,
  settings: [],
  requests: [],
};

/** The active settings, and the campaigns, at one revision. Immutable. */
export class Rulebook {
  readonly snapshot: RulebookSnapshot;
  readonly #terms: TermTable;
  readonly #recent: RecentScopes;
  #pricer: Pricer | undefined;
  #byId: Map<number, Setting> | undefined;

  constructor(snapshot: RulebookSnapshot, terms: TermTable, recent: RecentScopes = new RecentScopes(terms)) {
    this.#recent = recent;
    this.snapshot = snapshot;
    this.#terms = terms;
  }

  get revision(): number {
    return this.snapshot.revision;
  }

  /** By rising id. */
  get settings(): readonly Setting[] {
    return this.snapshot.settings;
  }

  /** In the order of their creation. */
  get campaigns(): readonly StoredCampaign[] {
    return this.snapshot.campaigns ?? [];
  }

  get pricer(): Pricer {
    this.#pricer ??= new Pricer(this.settings, this.#terms);
    return this.#pricer;
  }

  /** Matches at least the prices that could differ from those under an earlier revision. Undefined if any could. */
  affectedSince(revision: number): Matcher | undefined {
    return revision > this.revision ? undefined : this.#recent.ofLast(this.revision - revision);
  }

  setting(id: number): Setting | undefined {
    this.#byId ??= new Map(this.settings.map((setting) => [setting.id, setting]));
    return this.#byId.get(id);
  }

  /** The rulebook after the revisions that follow this one. They need not be committed: a preview's is not. */
  after(revisions: readonly Revision[]): Rulebook {
    const last = revisions.at(-1);
    if (!last) return this;
    const changes = new Map<number, Setting | undefined>();
    const requests: RememberedRequest[] = [...this.snapshot.requests];
    let { nextSettingId } = this.snapshot;
    for (const { number, at, put, replaced, request } of revisions) {
      for (const { id } of replaced) changes.set(id, undefined);
      for (const setting of put) {
        changes.set(setting.id, setting);
        nextSettingId = Math.max(nextSettingId, setting.id + 1);
      }
      if (request) requests.push({ ...request, revision: number, at });
    }
    const settings = this.settings
      .filter(({ id }) => !changes.has(id))
      .concat([...changes.values()].filter((setting) => setting !== undefined))
      .sort((a, b) => a.id - b.id);
    const snapshot: RulebookSnapshot = {
      revision: last.number,
      at: last.at,
      pricingVersion: last.pricingVersion,
      nextSettingId,
      settings,
      campaigns: campaignsAfter(this.campaigns, revisions).filter(
        ({ run, changedAt }) => run !== null || changedAt > last.at - ENDED_CAMPAIGN_DAYS * DAY,
      ),
      requests: requests.filter(({ at }) => at > last.at - DAY),
    };
    const next = new Rulebook(snapshot, this.#terms, this.#recent.after(revisions));
    if (changes.size === 0) next.#pricer = this.#pricer;
    return next;
  }
}

function campaignsAfter(
  campaigns: readonly StoredCampaign[],
  revisions: readonly Revision[],
): readonly StoredCampaign[] {
  const changes = new Map(
    revisions.flatMap((revision) => revision.campaigns ?? []).map(({ id, after }) => [id, after]),
  );
  if (changes.size === 0) return campaigns;
  return campaigns
    .filter(({ id }) => !changes.has(id))
    .concat([...changes.values()].filter((campaign) => campaign !== undefined))
    .sort((a, b) => a.createdIn - b.createdIn);
}
