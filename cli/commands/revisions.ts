import type { Command } from 'commander';
import type { RevisionDetails, RevisionSummary } from '../../schemas/revision.js';
import type { Setting } from '../../schemas/setting.js';
import { path } from '../client.js';
import { withClient } from '../connect.js';
import { withLimitOption } from '../options.js';
import { fields, report, table } from '../output.js';
import { settingsTable } from '../setting-options.js';

function section(heading: string, settings: Setting[]): string[] {
  return settings.length === 0 ? [] : ['', heading, ...settingsTable(settings)];
}

async function list({ limit }: { limit: number }, command: Command): Promise<void> {
  const revisions = await withClient(command, (client) =>
    client.list<RevisionSummary>('/v1/revisions', {}, limit),
  );
  report(command, revisions, () =>
    table(revisions, {
      Revision: (revision) => String(revision.number),
      When: (revision) => revision.at,
      By: (revision) => revision.author,
      Job: (revision) => revision.job?.id,
      What: (revision) => revision.summary,
    }),
  );
}

async function show(number: string, _options: unknown, command: Command): Promise<void> {
  const revision = await withClient(command, (client) =>
    client.get<RevisionDetails>(path`/v1/revisions/${number}`),
  );
  report(command, revision, () => [
    ...fields({
      Revision: String(revision.number),
      When: revision.at,
      By: revision.author,
      What: revision.summary,
      Job: revision.job?.id,
      Scope: JSON.stringify(revision.scope),
    }),
    ...section('Before', revision.replaced),
    ...section('After', revision.put),
  ]);
}

export function register(program: Command): void {
  const revisions = program.command('revisions').description('see what was changed, when and by whom');
  withLimitOption(revisions.command('list', { isDefault: true }), 20)
    .description('list revisions, newest first')
    .action(list);
  revisions
    .command('show <number>')
    .description('show a revision, with its settings before and after')
    .action(show);
}
