import type { Command } from 'commander';
import { withClusterOptions } from '../cluster-options.js';
import { type ClusterOptions, onCluster } from '../cluster-process.js';
import { describeRebuilt, fillIndex } from '../fill-index.js';
import { report } from '../output.js';

async function setUp(options: ClusterOptions, command: Command): Promise<void> {
  const done = await onCluster(options, async (engine, { bus, index }) => ({
    createdTopics: await bus.createTopics(),
    // A new index is filled like any other, so that it is never taken as complete over stored prices.
    index: await fillIndex(engine, index, { ifNeeded: true }),
  }));
  const { createdTopics, index } = done;
  report(command, done, () => [
    createdTopics.length > 0
      ? `Created the topics ${createdTopics.join(', ')}.`
      : 'The topics existed already.',
    ...describeRebuilt(index),
  ]);
}

export function register(program: Command): void {
  withClusterOptions(program.command('setup'))
    .description("create the cluster's topics and index where they are missing; safe to repeat")
    .action(setUp);
}
