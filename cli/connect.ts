import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { Client } from './client.js';
import { globalOptions } from './options.js';
import { warn } from './output.js';

/**
 * Runs `work` against the server of `--url`, else the one that holds the data directory, else one that
 * is started in this process and stopped afterwards. Whoever can read the directory needs no token.
 */
export async function withClient<Result>(
  command: Command,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const { url, data, token } = globalOptions(command);
  if (url) return work(new Client(url, token));

  const { runningServer, startEmbeddedServer } = await import('./embedded-server.js');
  const running = await runningServer(data);
  if (running) return work(new Client(running.url, token ?? running.ownerSecret));

  if (!existsSync(data)) warn(`Creating the data directory ${data}`);
  const server = await startEmbeddedServer({ data, host: '127.0.0.1', port: 0, logLevel: 'error' });
  try {
    return await work(new Client(server.url, token ?? server.ownerSecret));
  } finally {
    await server.close();
  }
}
