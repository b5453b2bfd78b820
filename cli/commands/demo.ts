import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { Client } from '../client.js';
import { globalOptions, wholeNumber } from '../options.js';
import { print, report, warn } from '../output.js';
import { stopSignal } from '../stop-signal.js';

async function demo({ prices, serve }: { prices: number; serve?: boolean }, command: Command): Promise<void> {
  const [{ startEmbeddedServer }, { catalogueOf }, { describeDemo, runDemo }] = await Promise.all([
    import('../embedded-server.js'),
    import('../demo/catalogue.js'),
    import('../demo/run-demo.js'),
  ]);
  // Always a server and a folder of its own: --url and --data may name a real catalogue.
  const data = await mkdtemp(join(tmpdir(), 'reprice-demo-'));
  process.once('exit', () => rmSync(data, { recursive: true, force: true }));
  void stopSignal().then(() => process.exit(serve ? 0 : 1));

  const server = await startEmbeddedServer({ data, host: '127.0.0.1', port: 0, logLevel: 'error' });
  try {
    const say = globalOptions(command).json ? warn : print;
    const result = await runDemo(new Client(server.url, server.ownerSecret), catalogueOf(prices), say);
    report(command, result, () => describeDemo(result));
    if (!serve) return;
    say('', `Look around at ${server.url}. Ctrl-C stops the server and removes its data.`);
    await stopSignal();
  } finally {
    await server.close();
  }
}

export function register(program: Command): void {
  program
    .command('demo')
    .description('reprice a generated catalogue in a temporary folder')
    .option('--prices <count>', 'the size of the catalogue', wholeNumber(100, 1_000_000_000), 1_000_000)
    .option('--serve', 'keep the server running afterwards')
    .action(demo);
}
