import type { Command } from 'commander';
import { commaSeparated } from '../../src/backends/cluster/config.js';
import { type DaemonOptions, runDaemon, withDaemonOptions } from '../cluster-process.js';
import { wholeNumber } from '../options.js';
import { report } from '../output.js';
import { type ProjectionOptions, projectionSources, withProjectionOptions } from '../projection-options.js';

type WorkerOptions = DaemonOptions & ProjectionOptions & { roles?: string[]; concurrency: number };

function work(options: WorkerOptions, command: Command): Promise<void> {
  return runDaemon(options, async (engine) => {
    const { ROLES, startWorkers } = await import('../../workers/start.js');
    const { startProjections } = await import('../../workers/projector.js');
    const { together } = await import('../../workers/together.js');
    const projections = await startProjections(engine, projectionSources(options));
    const roles = [...new Set(options.roles ?? ROLES)];
    const copies = roles.flatMap((role) =>
      new Array(role === 'task-worker' ? options.concurrency : 1).fill(role),
    );
    const workers = await startWorkers(engine, copies);
    report(command, { roles }, () => `Reprice is working as ${roles.join(', ')}`);
    return together([workers, projections]);
  });
}

export function register(program: Command): void {
  const command = program
    .command('worker')
    .description('do the background work on the cluster')
    .option('--roles <names>', 'the roles to take, with commas between them; by default, all', commaSeparated)
    .option('--concurrency <count>', 'batches of tasks under way at once', wholeNumber(1, 64), 2);
  withProjectionOptions(withDaemonOptions(command)).action(work);
}
