import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import t from 'tap';
import { runCommand, scratchFolder, startServe } from './run-command.js';

const PRICES =
  'channel,sku,price,currency,brand\nde,A/1,100,EUR,Acme\nde,B,50,EUR,Bolt\nfr,A/1,80,EUR,Acme\n';

const folder = scratchFolder(t);
const { url } = await startServe(t, join(folder, 'data'));

const run = (args: string[], input?: string) =>
  runCommand(args, { env: { REPRICE_URL: url }, cwd: folder, input });
const json = async (args: string[], input?: string) =>
  JSON.parse((await run([...args, '--json'], input)).stdout);
const priceOf = async (channel: string, sku: string) =>
  ((await (await fetch(`${url}/v1/prices/${channel}/${encodeURIComponent(sku)}`)).json()) as any).price;

t.test('import reads a gzip file, and price shows one of its prices', async (t) => {
  writeFileSync(join(folder, 'prices.csv.gz'), gzipSync(PRICES));
  t.match(await run(['import', 'prices.csv.gz']), { code: 0, stdout: /^3 rows accepted, 0 rejected/ });
  t.match(await run(['price', 'de', 'A/1']), { code: 0, stdout: /^price +100\.00$/m });
});

t.test('import takes standard input and the options of the API, and fails on a rejected row', async (t) => {
  const args = [
    'import',
    '-',
    '--channel',
    'at',
    '--base-currency',
    'EUR',
    '--map',
    'basePrice:Preis',
    '--decimal',
    'comma',
  ];
  const { code, stdout } = await run(args, 'sku;Preis\nC;1,250\nD;\n');
  t.equal(code, 1);
  t.match(stdout, /1 row accepted, 1 rejected\nRow +Reason\n +3 +.*basePrice/);
  t.equal(await priceOf('at', 'C'), '1.25');
});

t.test('a dry run writes nothing', async (t) => {
  t.match(await json(['import', '-', '--dry-run'], '{"channel":"de","sku":"B","basePrice":60}\n'), {
    accepted: 1,
  });
  t.equal(await priceOf('de', 'B'), '50.00');
});

t.test('a setting is added, edited and removed, each time waiting for its job', async (t) => {
  const { setting, job } = await json([
    'settings',
    'add',
    'discount',
    '--percent',
    '10',
    '--brand',
    'acme',
    '--except-channel',
    'fr',
  ]);
  const id = String(setting.id);
  t.match(job, { status: 'completed', prices: { changed: 1 } });
  t.same([await priceOf('de', 'A/1'), await priceOf('fr', 'A/1')], ['90.00', '80.00']);

  await run(['settings', 'edit', id, '--unset', 'percent', '--amount', '25', '--currency', 'EUR']);
  t.same([await priceOf('de', 'A/1'), await priceOf('fr', 'A/1')], ['75.00', '80.00']);
  t.match(
    (await run(['settings', 'list'])).stdout,
    /discount +amount=25(\.00)? currency=EUR +brand=acme except channel=fr/,
  );

  await run(['settings', 'remove', id]);
  t.equal(await priceOf('de', 'A/1'), '100.00');
});

t.test('the guard refuses a large move until it is confirmed', async (t) => {
  const args = ['settings', 'add', 'markup', '--percent', '900', '--channel', 'at'];
  t.match(await run(args), { code: 1, stderr: /Add --confirm/ });
  t.equal(await priceOf('at', 'C'), '1.25');
  t.match(await run([...args, '--confirm']), { code: 0 });
  t.equal(await priceOf('at', 'C'), '12.50');
});

t.test('importing a set again replaces it', async (t) => {
  await run(['settings', 'import', '-', '--set', 'taxes'], 'type,channel,percent\ntax,de,19\ntax,fr,20\n');
  await run(
    ['settings', 'import', '-', '--set', 'taxes'],
    '[{"type":"tax","scope":{"channel":"de"},"percent":7}]',
  );
  t.same([await priceOf('de', 'B'), await priceOf('fr', 'A/1')], ['53.50', '80.00']);
  t.same(await json(['settings', 'sets']), [{ name: 'taxes', settings: 1 }]);
  await run(['settings', 'sets', 'remove', 'taxes']);
  t.equal(await priceOf('de', 'B'), '50.00');
});

t.test('a job is listed, shown with its stages, retried by task and reverted', async (t) => {
  const { job } = await json(['settings', 'add', '{"type":"markup","scope":{"sku":"B"},"percent":10}']);
  const [listed, shown, tasks] = await Promise.all([
    json(['jobs', 'list', '--limit', '1']),
    run(['jobs', 'show', job.id]),
    json(['jobs', 'tasks', job.id]),
  ]);
  t.same(
    listed.map(({ id }: any) => id),
    [job.id],
  );
  t.match(shown.stdout, /Status +completed.*Stage +Time +Share.*calculate/s);
  t.match(await run(['jobs', 'retry', tasks[0].id]), { code: 0, stdout: `Job ${job.id} completed` });
  t.equal(await priceOf('de', 'B'), '55.00');
  t.match(await run(['jobs', 'revert', job.id]), { code: 0, stdout: /completed: 1 of 1 price changed/ });
  t.equal(await priceOf('de', 'B'), '50.00');
});

t.test('recalculate covers its scope and changes nothing', async (t) => {
  t.match(await run(['recalculate', '--channel', 'de']), {
    code: 0,
    stdout: /completed: 0 of 2 prices changed/,
  });
});

t.test("export filters by scope, and takes its format from the file's name", async (t) => {
  const [piped] = await Promise.all([
    run(['export', '--brand', 'Bolt']),
    run(['export', 'fr.ndjson.gz', '--channel', 'fr']),
  ]);
  t.match(piped.stdout, /^\uFEFF?channel,sku,.*\r?\nde,B,50.*\r?\n$/);
  t.match(JSON.parse(String(gunzipSync(readFileSync(join(folder, 'fr.ndjson.gz'))))), {
    sku: 'A/1',
    price: '80.00',
  });
});

t.test("control characters in users' text do not reach the terminal", async (t) => {
  const { stderr } = await run(['price', 'de', '\u001B[2J']);
  t.match(stderr, /^error: /);
  t.notMatch(stderr, '\u001B');
});

t.test('bad input fails with its cause', async (t) => {
  const cases: [string[], RegExp][] = [
    [['settings', 'add', 'discount', '--percent', '150', '--all'], /percent.*100/],
    [['settings', 'add', 'discount', '--percent', '10'], /Give a scope/],
    [['settings', 'add', '{"type":"tax","percent":5,"scope":{"brnad":"Acme"}}'], /brnad/],
    [['settings', 'add', 'currency', '--currency', 'EUX', '--all'], /EUX/],
    [['settings', 'add', '{"type"'], /not valid JSON/],
    [['import', 'absent.csv'], /Cannot read absent\.csv: there is no such file/],
    [['price', 'de', 'absent'], /absent/],
    [['serve', '--port', 'http'], /--port.*whole number from 0 to 65535/],
    [['serve', '--port', new URL(url).port, '--data', 'other'], new RegExp(`${new URL(url).port}.* in use`)],
  ];
  const outcomes = await Promise.all(cases.map(([args]) => run(args)));
  for (const [place, [args, stderr]] of cases.entries())
    t.match(outcomes[place], { code: 1, stdout: /^$/, stderr }, args.join(' '));
});
