import type { Command } from 'commander';
import type { Campaign, CampaignReply, CampaignSummary } from '../../schemas/campaign.js';
import { RepriceError } from '../../src/errors.js';
import { type CampaignOptions, campaignFieldsOf, withCampaignOptions } from '../campaign-options.js';
import { path } from '../client.js';
import { withClient } from '../connect.js';
import { describeJob, runChange, withChangeOptions } from '../follow-job.js';
import { wholeNumber, withLimitOption } from '../options.js';
import { fields, report, table } from '../output.js';
import { describeScope } from '../scope-options.js';
import { describeEffect } from '../setting-options.js';

function statusText({ status, late }: CampaignSummary): string {
  return late ? `${status} (late)` : status;
}

function describeSaved({ campaign }: CampaignReply): string {
  const { id, status, nextStart, nextEnd } = campaign;
  if (status === 'ended') return `Campaign ${id} has ended`;
  const from = status === 'scheduled' ? ` from ${nextStart}` : '';
  return `Campaign ${id} is ${status}${from}${nextEnd ? ` until ${nextEnd}` : ''}`;
}

async function list({ limit, status }: { limit: number; status?: string }, command: Command): Promise<void> {
  const campaigns = await withClient(command, (client) =>
    client.list<CampaignSummary>('/v1/campaigns', { status }, limit),
  );
  report(command, campaigns, () =>
    table(campaigns, {
      Campaign: (campaign) => campaign.id,
      Status: statusText,
      'Next start': (campaign) => campaign.nextStart,
      'Next end': (campaign) => campaign.nextEnd,
      Settings: (campaign) => campaign.settingCount,
      Name: (campaign) => campaign.name,
    }),
  );
}

async function show(id: string, { runs }: { runs: number }, command: Command): Promise<void> {
  const campaign = await withClient(command, (client) =>
    client.get<Campaign>(path`/v1/campaigns/${id}`, { runs }),
  );
  report(command, campaign, () => [
    ...fields({
      Campaign: campaign.id,
      Name: campaign.name,
      Status: statusText(campaign),
      Starts: campaign.startsAt,
      Ends: campaign.endsAt,
      'Time zone': campaign.timeZone,
      Repeats: campaign.repeat && `${campaign.repeat.cron}, for ${campaign.repeat.duration}`,
    }),
    '',
    ...table(campaign.settings, {
      Type: (setting) => setting.type,
      Effect: (setting) => describeEffect({ id: 0, ...setting }),
      Scope: (setting) => describeScope(setting.scope),
    }),
    '',
    ...table(campaign.runs ?? [], { 'Runs from': (run) => run.start, Until: (run) => run.end }),
    '',
    ...campaign.jobs.flatMap(describeJob),
  ]);
}

async function add(name: string, options: CampaignOptions, command: Command): Promise<void> {
  const campaign = { name, startsAt: new Date().toISOString(), ...(await campaignFieldsOf(options)) };
  if (!campaign.settings) {
    throw new RepriceError(
      'invalid_request',
      'A campaign needs settings: give --discount, --setting or --file',
    );
  }
  return runChange<CampaignReply>(
    command,
    (client, query) => client.post('/v1/campaigns', campaign, query),
    describeSaved,
  );
}

async function edit(
  id: string,
  options: CampaignOptions & { name?: string },
  command: Command,
): Promise<void> {
  const { repeat, ...given } = await campaignFieldsOf(options);
  const route = path`/v1/campaigns/${id}`;
  return runChange<CampaignReply>(
    command,
    async (client, query) => {
      const stored = await client.get<Campaign>(route);
      const repeats = repeat === undefined ? stored.repeat : repeat && { ...stored.repeat, ...repeat };
      return client.put(
        route,
        { ...stored, ...given, name: options.name ?? stored.name, repeat: repeats },
        query,
      );
    },
    describeSaved,
  );
}

function remove(id: string, _options: unknown, command: Command): Promise<void> {
  return runChange<CampaignReply>(
    command,
    (client, query) => client.delete(path`/v1/campaigns/${id}`, query),
    () => `Removed campaign ${id}`,
  );
}

export function register(program: Command): void {
  const campaigns = program
    .command('campaigns')
    .description('schedule settings that start and end by themselves');
  withLimitOption(campaigns.command('list', { isDefault: true }), 100)
    .description('list campaigns, newest first')
    .option('--status <status>', 'only those that are scheduled, active or ended')
    .action(list);
  campaigns
    .command('show <id>')
    .description('show a campaign with its settings, next runs and jobs')
    .option('--runs <count>', 'the most runs to list', wholeNumber(1, 100), 5)
    .action(show);
  withChangeOptions(withCampaignOptions(campaigns.command('add <name>')))
    .description('add a campaign, which starts now unless --starts says otherwise')
    .action(add);
  withChangeOptions(withCampaignOptions(campaigns.command('edit <id>')))
    .description('change some fields of a campaign; any setting flag replaces all its settings')
    .option('--name <name>', 'a new name')
    .option('--no-ends', 'run with no end')
    .option('--no-cron', 'run once')
    .action(edit);
  withChangeOptions(campaigns.command('remove <id>'))
    .description('remove a campaign, and its settings if it is active')
    .action(remove);
}
