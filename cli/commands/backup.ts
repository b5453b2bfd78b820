import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import type { Command } from 'commander';
import type { RestoreResult } from '../../schemas/maintenance.js';
import { withClient } from '../connect.js';
import { isGzip, openInput } from '../input-file.js';
import { countOf, formatBytes, report } from '../output.js';
import { saveAs } from '../output-file.js';
import { withProgress } from '../progress.js';

function backUp(file: string, _options: object, command: Command): Promise<void> {
  return withClient(command, async (client) => {
    const backup = await client.open('GET', '/v1/backup');
    if (file === '-') return pipeline(backup, process.stdout, { end: false });
    const bytes = await saveAs(file, backup).finally(() => backup.destroy());
    report(command, { file, bytes }, () => `Backed up ${formatBytes(bytes)} to ${file}`);
  });
}

async function restore(file: string, _options: object, command: Command): Promise<void> {
  const input = await openInput(file);
  const stream: Readable = isGzip(file) ? input.stream.compose(createGunzip()) : input.stream;
  const result = await withClient(command, (client) =>
    withProgress('Restoring', (progress) => {
      input.showOn(progress);
      const upload = { contentType: 'application/octet-stream', stream };
      return client.call<RestoreResult>('POST', '/v1/restore', { upload });
    }),
  );
  const { prices, channels, revision, createdAt } = result;
  report(
    command,
    result,
    () =>
      `Restored ${countOf(prices, 'price')} in ${countOf(channels, 'channel')} at revision ${revision}, from ${createdAt}`,
  );
}

export function register(program: Command): void {
  program
    .command('backup')
    .description('save prices, history, settings, campaigns, jobs and tokens, while the server runs')
    .argument('<file>', 'packed where it ends in .gz; - is standard output')
    .action(backUp);
  program
    .command('restore')
    .description('restore a backup into an empty installation, on either back end')
    .argument('<file>', '- is standard input')
    .action(restore);
}
