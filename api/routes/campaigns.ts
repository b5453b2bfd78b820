import { setImmediate as nextTurn } from 'node:timers/promises';
import { IdParams, ListOf } from '../../schemas/api.js';
import {
  Campaign,
  CampaignInput,
  CampaignListQuery,
  CampaignQuery,
  CampaignReply,
  CampaignSummary,
} from '../../schemas/campaign.js';
import { parseCampaign } from '../../src/campaigns/parse-campaign.js';
import { removeCampaign, saveCampaign } from '../../src/campaigns/save-campaign.js';
import { existingCampaign, statusOf } from '../../src/campaigns/state.js';
import { campaignReply, campaignSummary, readCampaign } from '../../src/campaigns/view.js';
import type { Engine } from '../../src/engine.js';
import type { App } from '../app.js';
import { callerOf } from '../caller.js';
import { numericCursor, pageOf } from '../lists.js';
import { documentedOnly } from '../validation.js';

const tags = ['campaigns'];
const body = documentedOnly(CampaignInput);
const changed = { tags, params: IdParams, response: { 200: CampaignReply } };

export function register(app: App, engine: Engine): void {
  app.post(
    '/v1/campaigns',
    { schema: { tags, summary: 'Add a campaign', body, response: { 201: CampaignReply } } },
    async (request, reply) => {
      const revision = await saveCampaign(engine, callerOf(request), parseCampaign(request.body));
      return reply.status(201).send(await campaignReply(engine, revision));
    },
  );

  app.put(
    '/v1/campaigns/:id',
    { schema: { ...changed, summary: 'Edit a campaign', body } },
    async (request) => {
      const { id } = request.params;
      return campaignReply(
        engine,
        await saveCampaign(engine, callerOf(request), parseCampaign(request.body, id), id),
      );
    },
  );

  app.delete('/v1/campaigns/:id', { schema: { ...changed, summary: 'Remove a campaign' } }, async (request) =>
    campaignReply(engine, await removeCampaign(engine, callerOf(request), request.params.id)),
  );

  app.get(
    '/v1/campaigns',
    {
      schema: {
        tags,
        summary: 'List campaigns, newest first',
        querystring: CampaignListQuery,
        response: { 200: ListOf(CampaignSummary) },
      },
    },
    async ({ query }) => {
      const from = numericCursor(query, Number.POSITIVE_INFINITY);
      const { items, next } = await pageOf(
        (await engine.rulebooks.current()).campaigns.toReversed(),
        query,
        ({ createdIn }) => createdIn,
        (campaign) => campaign.createdIn <= from && (!query.status || statusOf(campaign) === query.status),
      );
      const summaries: CampaignSummary[] = [];
      for (const campaign of items) {
        summaries.push(campaignSummary(campaign, engine.clock.now(), query.runs));
        // Working out many runs takes a while, and reads of prices must not wait behind it.
        if (campaign.schedule.repeat) await nextTurn();
      }
      return { items: summaries, next };
    },
  );

  app.get(
    '/v1/campaigns/:id',
    {
      schema: {
        tags,
        summary: 'Read a campaign',
        params: IdParams,
        querystring: CampaignQuery,
        response: { 200: Campaign },
      },
    },
    async ({ params, query }) =>
      readCampaign(engine, existingCampaign(await engine.rulebooks.current(), params.id), query.runs),
  );
}
