import type { Command } from 'commander';
import { globalOptions, wholeNumber } from '../options.js';
import { report } from '../output.js';
import { type ProjectionOptions, withEmbeddedProjectionOptions } from '../projection-options.js';
import {
  type EngineOptions,
  type ListenOptions,
  withEngineOptions,
  withListenOptions,
} from '../server-options.js';
import { stopSignal } from '../stop-signal.js';

type ServeOptions = ListenOptions & EngineOptions & ProjectionOptions & { threads?: number };

async function serve(options: ServeOptions, command: Command): Promise<void> {
  const stopped = stopSignal();
  const { data } = globalOptions(command);
  const { startEmbeddedServer } = await import('../embedded-server.js');
  const server = await startEmbeddedServer({ ...options, data });
  report(
    command,
    { url: server.url, data },
    () => `Reprice is listening on ${server.url}, with its data in ${data}`,
  );
  await stopped;
  await server.close();
}

export function register(program: Command): void {
  const command = program
    .command('serve')
    .description('run the API and the workers on the embedded back end');
  withEngineOptions(withListenOptions(command))
    .option('--threads <count>', 'worker threads; by default, as the cores allow', wholeNumber(1, 256))
    .action(serve);
  withEmbeddedProjectionOptions(command);
}
