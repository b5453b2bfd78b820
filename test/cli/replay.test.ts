import { once } from 'node:events';
import { appendFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { gzipSync } from 'node:zlib';
import t, { type Test } from 'tap';
import { runCommand, scratchFolder, spawnCommand, startServe } from './run-command.js';

const ROWS = 9000;
const SKUS = 50;
const BAD_ROW = 7000;

/** Row n sets the price of one SKU to 10,000 + n, so a price that falls has gone backwards. */
const LOG = Array.from({ length: ROWS }, (_, at) => {
  const basePrice = at + 1 === BAD_ROW ? '' : 10_001 + at;
  return `${JSON.stringify({ channel: 'web', sku: `S${at % SKUS}`, basePrice, baseCurrency: 'EUR' })}\n`;
}).join('');
const FINAL = Object.fromEntries(
  Array.from({ length: SKUS }, (_, at) => [`S${at}`, 10_001 + ROWS - SKUS + at]),
);
const TOTALS = { accepted: ROWS - 1, rejected: 1, errors: [{ row: BAD_ROW, reason: 'basePrice is blank' }] };

async function prices(url: string) {
  const { items } = (await (await fetch(`${url}/v1/prices?limit=1000`)).json()) as any;
  return Object.fromEntries(items.map(({ sku, basePrice }) => [sku, Number(basePrice)]));
}

/** Stands between the command and the server. A run whose `handle` gives no reply loses its connection. */
async function startRelay(
  t: Test,
  url: string,
  handle: (run: number, forward: () => Promise<Response>) => Promise<Response | undefined>,
) {
  let runs = 0;
  const relay = createServer(async (request, response) => {
    const headers = {
      'content-type': String(request.headers['content-type']),
      'idempotency-key': String(request.headers['idempotency-key']),
    };
    const body = await buffer(request);
    const reply = await handle(++runs, () => fetch(url + request.url, { method: 'POST', headers, body }));
    if (reply) response.writeHead(reply.status).end(await reply.text());
    else response.destroy();
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  t.teardown(() => void relay.close());
  return `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;
}

async function setUp(t: Test) {
  const folder = scratchFolder(t);
  const [log, data] = [join(folder, 'changes.log'), join(folder, 'data')];
  writeFileSync(log, LOG);
  const args = ['replay', log, '--checkpoint', join(folder, 'checkpoint'), '--json'];
  return { log, data, args, server: await startServe(t, data) };
}

t.test('after kill -9 of the command, a run whose reply was lost is not applied twice', async (t) => {
  const { args, server } = await setUp(t);
  const losing = await startRelay(t, server.url, async (run, forward) => {
    const reply = await forward();
    if (run < 3) return reply;
    command.kill('SIGKILL');
  });
  const command = spawnCommand([...args, '--url', losing, '--run-rows', '1']);
  t.same(await once(command, 'close'), [null, 'SIGKILL']);

  const body = JSON.stringify([{ channel: 'web', sku: 'S0', basePrice: 30_000 }]);
  await fetch(`${server.url}/v1/prices`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  const seen: number[] = [];
  const watching = await startRelay(t, server.url, async (_run, forward) => {
    const reply = await forward();
    seen.push((await prices(server.url)).S0);
    return reply;
  });
  t.match(JSON.parse((await runCommand([...args, '--url', watching])).stdout), TOTALS);
  t.same(seen, [30_000, FINAL.S0], 'the resent run leaves a newer price alone, and the rest follows');
  t.same(await prices(server.url), FINAL);
});

t.test('after kill -9 of the server during a run, the replay ends as an undisturbed one does', async (t) => {
  const { args, data, server } = await setUp(t);
  const relay = await startRelay(t, server.url, async (run, forward) => {
    if (run < 3) return forward();
    const before = await prices(server.url);
    forward().catch(() => {});
    while (isDeepStrictEqual(await prices(server.url), before));
    server.child.kill('SIGKILL');
    await server.closed;
  });
  t.match(await runCommand([...args, '--url', relay, '--run-rows', '1']), { code: 1, stderr: 'No answer' });

  const { url } = await startServe(t, data);
  const result = JSON.parse((await runCommand([...args, '--url', url])).stdout);
  t.match(result, TOTALS);
  t.ok(result.resumedAfter > 0 && result.replayed === ROWS - result.resumedAfter);
  t.same(await prices(url), FINAL);
});

t.test('a second replay applies only what was appended, and a changed log needs --restart', async (t) => {
  const { log, data, server } = await setUp(t);
  const replay = (...flags: string[]) =>
    runCommand(['replay', log, '--data', data, '--channel', 'web', ...flags]);
  const csv = 'sku;price;currency\nA;1,5;EUR\n';
  writeFileSync(log, gzipSync(csv));
  t.match(await replay(), { code: 0, stdout: /Replayed 1 row in 1 run.*\n +read log +\d.*\n +\w+ +\d/ });
  t.match(await replay(), { code: 0, stdout: 'nothing new' });
  appendFileSync(log, gzipSync('B;x;EUR\nA;2;EUR\n'));
  t.match(await replay(), {
    code: 1,
    stdout: /Resumed after row 2\n2 rows accepted.*\n.*\n +3 +basePrice "x"/,
  });
  t.same(await prices(server.url), { A: 2 });

  writeFileSync(log, csv);
  t.match(await replay(), { code: 1, stderr: '--restart' });
  t.match(await replay('--restart'), { code: 0 });
  t.same(await prices(server.url), { A: 1.5 });
});
