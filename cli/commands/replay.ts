import type { Command } from 'commander';
import type { ImportQuery } from '../../schemas/price.js';
import { RepriceError } from '../../src/errors.js';
import { withClient } from '../connect.js';
import { describeImport } from '../import-prices.js';
import { openInput } from '../input-file.js';
import { globalOptions, repeatable, wholeNumber } from '../options.js';
import { countOf, fields, formatCount, formatDuration, report } from '../output.js';
import { withProgress } from '../progress.js';
import type { ReplayResult } from '../replay/replay-log.js';

interface ReplayOptions extends ImportQuery {
  checkpoint?: string;
  restart?: boolean;
  runRows: number;
}

/** A run rewrites each block that it touches once, so a large one costs less for each row. */
const RUN_ROWS = 1_000_000;

function describeReplay(result: ReplayResult): string[] {
  const { resumedAfter, replayed, runs, milliseconds, stages } = result;
  const lines = resumedAfter > 0 ? [`Resumed after row ${formatCount(resumedAfter)}`] : [];
  lines.push(...describeImport(result));
  if (runs === 0) return [...lines, 'The log has nothing new. Add --restart to apply it again.'];
  const rate = formatCount((replayed / milliseconds) * 1000);
  const times = Object.entries(stages).map(([stage, time]) => [`  ${stage}`, formatDuration(time)]);
  return [
    ...lines,
    `Replayed ${countOf(replayed, 'row')} in ${countOf(runs, 'run')} and ${formatDuration(milliseconds)}: ${rate} a second`,
    ...fields(Object.fromEntries(times)),
  ];
}

async function replay(file: string, options: ReplayOptions, command: Command): Promise<void> {
  const { checkpoint, restart = false, runRows, ...query } = options;
  if (file === '-' && checkpoint === undefined) {
    throw new RepriceError('invalid_request', 'A log on standard input needs --checkpoint');
  }
  const input = await openInput(file);
  const { defaultCheckpointFile } = await import('../replay/checkpoint.js');
  const { replayLog } = await import('../replay/replay-log.js');
  const checkpointFile = checkpoint ?? defaultCheckpointFile(file, globalOptions(command));
  const result = await withClient(command, (client) =>
    withProgress('Replaying', (progress) => {
      input.showOn(progress);
      return replayLog(client, input.stream, { checkpointFile, restart, runRows, query });
    }),
  );
  report(command, result, () => describeReplay(result));
  if (result.rejected > 0) process.exitCode = 1;
}

export function register(program: Command): void {
  program
    .command('replay')
    .description('apply a log of price changes in order, and resume where an earlier replay stopped')
    .argument('<file>', 'NDJSON or CSV in UTF-8, also gzipped; - is standard input')
    .option(
      '--checkpoint <file>',
      'where to keep the position; in the data directory, or beside the log with --url',
    )
    .option('--restart', 'apply the log again from its first row')
    .option('--run-rows <count>', 'about how many rows to send in one request', wholeNumber(1), RUN_ROWS)
    .option('--channel <channel>', 'the channel of rows that name none')
    .option('--base-currency <code>', 'the base currency of rows that name none')
    .option('--map <field:header>', 'read a field from the column with this header (repeatable)', repeatable)
    .option('--decimal <mark>', 'the decimal mark, . or ,')
    .option('--confirm', 'go ahead even where the guard objects')
    .action(replay);
}
