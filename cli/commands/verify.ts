import type { Command } from 'commander';
import type { Verification, VerificationRequest } from '../../schemas/maintenance.js';
import { withClient } from '../connect.js';
import { followJob } from '../follow-job.js';
import { fields, report } from '../output.js';
import { withProgress } from '../progress.js';

function verify({ channel, repair, dropDamaged }: VerificationRequest, command: Command): Promise<void> {
  return withClient(command, async (client) => {
    const result = await withProgress('Verifying', (progress) => {
      progress.update(undefined, 'every price');
      return client.post<Verification>('/v1/verifications', { channel, repair, dropDamaged });
    });
    const job = result.repairJob === null ? undefined : await followJob(client, { id: result.repairJob });
    const { prices, wrongPrices, pendingPrices, wrongEntries, damagedBlocks, findings } = result;
    const advice: string[] = [];
    if (wrongPrices + wrongEntries > 0 && !repair) advice.push('Run it with --repair to mend what differs.');
    if (job?.status === 'failed') advice.push(`The repair, job ${job.id}, failed: ${job.message}`);
    if (damagedBlocks > 0 && !dropDamaged) {
      advice.push(
        'Restore a backup, or empty the damaged blocks with --drop-damaged and import their channels again.',
      );
    }
    const verdict = findings.length === 0 ? 'Nothing differs.' : 'All of that has been dealt with.';
    report(command, result, () => [
      ...findings,
      ...fields({
        Prices: prices,
        'Wrong prices': wrongPrices,
        'Waiting for a job': pendingPrices || undefined,
        'Wrong index entries': wrongEntries,
        'Damaged blocks': damagedBlocks,
      }),
      ...(advice.length > 0 ? advice : [verdict]),
    ]);
    if (advice.length > 0) process.exitCode = 1;
  });
}

export function register(program: Command): void {
  program
    .command('verify')
    .description('recompute every price, and compare with the store and the index')
    .option('--channel <name>', 'only this channel')
    .option('--repair', 'mend wrong prices and wrong index entries')
    .option('--drop-damaged', 'empty damaged blocks, so that their prices can be imported again')
    .action(verify);
}
