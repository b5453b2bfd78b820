import type { Command } from 'commander';
import type { ProjectionStatus, SetAsidePrice } from '../../schemas/projection.js';
import { path } from '../client.js';
import { withClient } from '../connect.js';
import { withLimitOption } from '../options.js';
import { report, table } from '../output.js';
import { describeProjections } from '../status-tables.js';

async function list(_options: unknown, command: Command): Promise<void> {
  const projections = await withClient(command, (client) => client.list<ProjectionStatus>('/v1/projections'));
  report(command, projections, () => describeProjections(projections));
}

async function listSetAside(name: string, { limit }: { limit: number }, command: Command): Promise<void> {
  const prices = await withClient(command, (client) =>
    client.list<SetAsidePrice>(path`/v1/projections/${name}/set-aside`, {}, limit),
  );
  report(command, prices, () =>
    table(prices, {
      Channel: (price) => price.channel,
      SKU: (price) => price.sku,
      Refused: (price) => price.at,
      Reason: (price) => price.reason,
    }),
  );
}

async function rebuild(name: string, _options: unknown, command: Command): Promise<void> {
  const reply = await withClient(command, (client) =>
    client.post<{ projection: ProjectionStatus }>(path`/v1/projections/${name}/rebuild`),
  );
  report(command, reply, () =>
    reply.projection.state === 'stopped'
      ? `The projection ${name} will be rebuilt when a process next runs it.`
      : `The projection ${name} is being rebuilt. \`reprice projections\` shows how far it is.`,
  );
}

async function forget(name: string, _options: unknown, command: Command): Promise<void> {
  await withClient(command, (client) => client.delete(path`/v1/projections/${name}`));
  report(command, { name }, () => `Forgot the projection ${name}.`);
}

export function register(program: Command): void {
  const projections = program
    .command('projections')
    .description('watch and rebuild the copies of the prices');
  projections
    .command('list', { isDefault: true })
    .description('list projections, with their lag and rate')
    .action(list);
  withLimitOption(projections.command('set-aside <name>'), 100)
    .description('list the prices that a projection refuses')
    .action(listSetAside);
  projections
    .command('rebuild <name>')
    .description('reset a projection and send it the whole catalogue')
    .action(rebuild);
  projections
    .command('forget <name>')
    .description('drop the checkpoints of a projection that no process runs')
    .action(forget);
}
