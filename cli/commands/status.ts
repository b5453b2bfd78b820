import type { Command } from 'commander';
import type { ProjectionStatus } from '../../schemas/projection.js';
import type { ConsumerStatus } from '../../schemas/status.js';
import { withClient } from '../connect.js';
import { report } from '../output.js';
import { describeConsumers, describeProjections } from '../status-tables.js';

async function status(_options: unknown, command: Command): Promise<void> {
  const [consumers, projections] = await withClient(command, (client) =>
    Promise.all([
      client.list<ConsumerStatus>('/v1/consumers'),
      client.list<ProjectionStatus>('/v1/projections'),
    ]),
  );
  report(command, { consumers, projections }, () => [
    ...describeConsumers(consumers),
    '',
    ...describeProjections(projections),
  ]);
}

export function register(program: Command): void {
  program
    .command('status')
    .description('show the lag, rate and time to catch up of every consumer and projection')
    .action(status);
}
