import type { Command } from 'commander';
import type { ClusterConfig } from '../src/backends/cluster/config.js';
import type { ClusterBackend } from '../src/backends/cluster/index.js';
import { SECOND } from '../src/clock.js';
import type { Engine } from '../src/engine.js';
import type { Subscription } from '../src/ports.js';
import { withClusterOptions } from './cluster-options.js';
import { wholeNumber } from './options.js';
import { type EngineOptions, withEngineOptions } from './server-options.js';
import { stopSignal } from './stop-signal.js';

export type ClusterOptions = ClusterConfig & EngineOptions & { window?: number };
export type DaemonOptions = ClusterOptions & { drainSeconds: number };

/** More than the embedded back end's, since the window is shared among all workers' partitions. */
const WINDOW = 4_000_000;

/** Runs `work` with an engine on the cluster, and closes the connections after it. */
export async function onCluster<Result>(
  options: ClusterOptions,
  work: (engine: Engine, cluster: ClusterBackend) => Promise<Result>,
): Promise<Result> {
  const [{ openCluster }, { createEngine }, { createLog }] = await Promise.all([
    import('../src/backends/cluster/index.js'),
    import('../src/engine.js'),
    import('../src/log.js'),
  ]);
  const log = createLog(options.logLevel);
  const cluster = await openCluster(options, log);
  try {
    const { pageSize, historyDays, window } = options;
    return await work(
      createEngine({ backend: cluster, log, options: { pageSize, historyDays, window } }),
      cluster,
    );
  } finally {
    await cluster.close();
  }
}

/** For a command that runs on the cluster until it is stopped. */
export function withDaemonOptions(command: Command): Command {
  return withEngineOptions(withClusterOptions(command))
    .option(
      '--window <prices>',
      "about how many of a job's prices may be on the bus at once",
      wholeNumber(1),
      WINDOW,
    )
    .option('--drain-seconds <seconds>', 'the longest time from SIGTERM to exit', wholeNumber(1, 86_400), 25);
}

/** Runs what `start` starts until a signal comes, lets it finish the work in hand, and ends the process. */
export async function runDaemon(
  options: DaemonOptions,
  start: (engine: Engine, cluster: ClusterBackend) => Promise<Subscription>,
): Promise<never> {
  const stopped = stopSignal();
  await onCluster(options, async (engine, cluster) => {
    void stopped.then((signal) => {
      engine.log.info({ signal }, 'Finishing the work in hand');
      setTimeout(() => {
        engine.log.error('Stopped with work in hand. None of it was acknowledged');
        process.exit(1);
      }, options.drainSeconds * SECOND);
    });
    const running = await start(engine, cluster);
    await stopped;
    await running.stop();
  });
  // A client that is still trying to reach a server would keep the process alive.
  process.exit();
}
