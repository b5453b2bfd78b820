import type { Command } from 'commander';
import { withClusterOptions } from '../cluster-options.js';
import { type ClusterOptions, onCluster } from '../cluster-process.js';
import { describeRebuilt, fillIndex } from '../fill-index.js';
import { report } from '../output.js';

async function rebuild(options: ClusterOptions & { skipDamaged?: boolean }, command: Command): Promise<void> {
  const { skipDamaged } = options;
  const rebuilt = await onCluster(options, (engine, { index }) => fillIndex(engine, index, { skipDamaged }));
  report(command, rebuilt, () => describeRebuilt(rebuilt));
}

export function register(program: Command): void {
  const command = program
    .command('index')
    .description("look after the cluster's index")
    .command('rebuild')
    .description(
      'fill a new index from the stored prices, or go on with an unfinished one; jobs wait meanwhile',
    )
    .option('--skip-damaged', 'leave out blocks that cannot be read');
  withClusterOptions(command).action(rebuild);
}
