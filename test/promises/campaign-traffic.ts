import { randomScope, randomSetting } from './catalogue.js';
import { type Client, call } from './client.js';
import type { CampaignCall, History, Key } from './history.js';
import type { Random } from './random.js';

/** Adds campaigns that start within seconds, and removes some. */
export class CampaignTraffic {
  /** The last campaign without an end. */
  #lasting: { id: string; record: CampaignCall } | undefined;
  #serial = 0;

  constructor(
    private readonly client: Client,
    private readonly history: History,
    private readonly random: Random,
    private readonly keys: readonly Key[],
  ) {}

  async add(): Promise<void> {
    const { client, random } = this;
    const label = `campaign ${++this.#serial}`;
    const startsAt = client.now() + random.between(-500, 1500);
    const endsAt = random.chance(0.7) ? startsAt + random.between(600, 3000) : undefined;
    const body = {
      name: label,
      startsAt: new Date(startsAt).toISOString(),
      endsAt: endsAt && new Date(endsAt).toISOString(),
      settings: [randomSetting(random, randomScope(random, this.keys), label)],
    };
    const query = { confirm: true };
    const answer = await call(
      client,
      { method: 'POST', route: '/v1/campaigns', query, body, idempotencyKey: label },
      3,
    );
    const record: CampaignCall = { outcome: answer.outcome, label, startsAt, endsAt };
    this.history.campaigns.push(record);
    if (answer.outcome !== 'acknowledged' || endsAt !== undefined) return;
    const earlier = this.#lasting;
    this.#lasting = { id: answer.body.campaign.id, record };
    if (!earlier) return;
    const params = { id: earlier.id };
    const removal = await call(client, { method: 'DELETE', route: '/v1/campaigns/:id', params, query });
    earlier.record.removal = removal.outcome;
  }
}
