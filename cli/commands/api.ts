import type { Command } from 'commander';
import { type DaemonOptions, runDaemon, withDaemonOptions } from '../cluster-process.js';
import { report } from '../output.js';
import { type ListenOptions, withListenOptions } from '../server-options.js';

function serveApi(options: DaemonOptions & ListenOptions, command: Command): Promise<void> {
  return runDaemon(options, async (engine) => {
    const { buildServer, listen } = await import('../../api/server.js');
    const app = await buildServer(engine, { tokens: options.tokens });
    const url = await listen(app, options.host, options.port);
    report(command, { url }, () => `Reprice is listening on ${url}`);
    return { stop: () => app.close() };
  });
}

export function register(program: Command): void {
  withDaemonOptions(withListenOptions(program.command('api')))
    .description('serve the API on the cluster')
    .action(serveApi);
}
