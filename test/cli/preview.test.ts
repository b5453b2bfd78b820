import t from 'tap';
import { manyPrices, startReprice } from '../support/harness.js';
import { runCommand } from './run-command.js';

t.test('preview and explain describe a change and a price', async (t) => {
  const reprice = await startReprice(t);
  const url = await reprice.app.listen({ host: '127.0.0.1', port: 0 });
  const run = (line: string, input?: string) => runCommand(['--url', url, ...line.split(' ')], { input });
  await reprice.addPrices(manyPrices(3, (i) => ({ brand: i === 0 ? 'Acme' : 'Zeta' })));
  await reprice.addSetting({ type: 'discount', percent: 5 });
  await reprice.addSetting({ type: 'discount', percent: 20, name: 'Sale', scope: { brand: 'Acme' } });

  const [added, edited, removed, file, muddled, explained] = await Promise.all([
    run('preview discount --percent 90 --brand Zeta'),
    run('preview --edit 2 --percent 30 --csv -'),
    run('preview --remove 1 --remove 2 --json'),
    run('preview --file - --format json', '[{ "type": "tax", "scope": { "tag": "none" }, "percent": 7 }]'),
    run('preview --remove 1 --percent 5'),
    run('explain web S0'),
  ]);
  t.match(
    added.stdout,
    /^2 of 2 prices would change\.\nFall +2\n.*-100% to -75% +2 +#+\n.*Needs --confirm: 2 prices/s,
  );
  t.match(edited.stdout, /^channel,sku,.*\nweb,S0,80.00,70.00,-12.5,.*\n$/);
  t.match(JSON.parse(removed.stdout).prices, { total: 3, rose: 3 });
  t.match(file.stdout, /Warning: Setting 1 \(7% tax\) matches no price/);
  t.match(muddled, { code: 1, stderr: /need its type, or --edit/ });
  t.match(
    explained.stdout,
    /is 80.00 EUR, regularly 100.00\n.*20% off +80.00 EUR +2 "Sale".*Lost at discount:\n +1 .*95.00/s,
  );
  t.equal((await reprice.engine.rulebooks.current()).revision, 2);
});
