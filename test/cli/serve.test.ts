import { readdirSync } from 'node:fs';
import t from 'tap';
import { runCommand, scratchFolder, startServe } from './run-command.js';

t.test('a command runs its own server, or uses the one that holds the data directory', async (t) => {
  const data = scratchFolder(t);
  const input = 'channel,sku,price,currency\nde,A,100,EUR\n';
  t.match(await runCommand(['import', '-', '--data', data], { input }), { code: 0 });

  const { url, child, closed } = await startServe(t, data);
  t.match(await runCommand(['settings', 'add', 'tax', '--percent', '19', '--all', '--data', data]), {
    code: 0,
  });
  t.match(await (await fetch(`${url}/v1/prices/de/A`)).json(), { price: '119.00' });

  child.kill('SIGTERM');
  t.same(await closed, [0, null], 'serve stops cleanly on SIGTERM');
  t.match(await runCommand(['jobs', '--url', url]), { code: 1, stderr: `No answer from ${url}` });
});

t.test('the demo reprices a catalogue of its own and leaves nothing behind', async (t) => {
  const folder = scratchFolder(t);
  const { code, stdout } = await runCommand(['demo', '--prices', '400', '--json'], {
    cwd: folder,
    env: { TMPDIR: folder },
  });
  const { job, before, after } = JSON.parse(stdout);
  t.equal(code, 0);
  t.match(job, { status: 'completed', prices: { total: 400 } });
  t.ok(after.some((price: any, place: number) => Number(price.price) < Number(before[place].price)));
  t.same(
    readdirSync(folder).filter((name) => name.includes('reprice')),
    [],
  );
});
