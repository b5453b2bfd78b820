import t from 'tap';
import { listen } from '../../api/server.js';
import { recordRejected } from '../../src/changes/rejected.js';
import { startReprice } from '../support/harness.js';
import { runCommand } from './run-command.js';

t.test('rejected changes can be listed, corrected and imported again', async (t) => {
  const { app, engine, ok, price } = await startReprice(t);
  const url = await listen(app, '127.0.0.1', 0);
  await ok('POST', '/v1/prices', [{ channel: 'web', sku: 'A', basePrice: -1 }, {}]);
  const change = '{"channel":"web","sku":"B",\n"basePrice":2,"baseCurrency":"EURO"}';
  await recordRejected(engine, [{ source: 'price-changes/0', row: 1, reason: 'no such currency', change }]);

  t.match(
    (await runCommand(['rejected', '--url', url])).stdout,
    /no such currency\n.*missing\n.* web +A +basePrice -1 is negative/,
  );
  const { stdout, stderr } = await runCommand(['rejected', '--ndjson', '--url', url]);
  t.match(stderr, 'Left out 1 row');
  const input = stdout.replace('EURO', 'EUR').replace('"A"', '"A","basePrice":1,"baseCurrency":"EUR"');
  t.match(await runCommand(['import', '-', '--format', 'ndjson', '--url', url], { input }), { code: 0 });
  t.same([(await price('A')).price, (await price('B')).price], ['1.00', '2.00']);
});
