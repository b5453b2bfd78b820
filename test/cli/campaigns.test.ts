import t from 'tap';
import { listen } from '../../api/server.js';
import { openShop } from '../support/campaigns.js';
import { runCommand } from './run-command.js';

t.test('the command schedules, edits and removes a campaign, and shows what it did', async (t) => {
  const shop = await openShop(t);
  const url = await listen(shop.app, '127.0.0.1', 0);
  async function reprice(...args: string[]) {
    const { code, stdout, stderr } = await runCommand(['--url', url, ...args]);
    t.equal(code, 0, stderr);
    return stdout;
  }

  const times = ['--starts', '2027-01-08', '--ends', '2027-01-31', '--time-zone', 'Europe/Berlin'];
  const repeat = ['--cron', '0 18 * * FRI', '--duration', '2h'];
  const added = await reprice(
    'campaigns',
    'add',
    'Fridays',
    ...times,
    ...repeat,
    '--discount',
    '20',
    '--sku',
    'A',
  );
  t.match(added, /is scheduled from 2027-01-08T17:00:00.000Z until 2027-01-08T19:00:00.000Z/);
  const [{ id }] = JSON.parse(await reprice('campaigns', '--json'));

  const edited = await reprice('campaigns', 'edit', id, '--starts', '2027-01-01', '--no-cron', '--no-ends');
  t.match(edited, /is active\nJob \S+ completed: 1 of 1 price changed/);
  t.match(await reprice('campaigns', 'show', id), /Name +Fridays\nStatus +active[\s\S]*discount +percent=20/);
  await reprice('campaigns', 'remove', id);
  t.match(await reprice('history', 'web', 'A'), /100.00 EUR +3\n.* 80.00 EUR +2\n.*100.00 EUR +0/);
  t.match(await reprice('revisions'), /Removed campaign "Fridays"\n.*Edited and started campaign/);
  t.match(await reprice('revisions', 'show', '3'), /Before\n.*\n.*discount +percent=20/);
});
