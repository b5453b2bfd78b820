import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import t from 'tap';
import { gate } from '../support/copy.js';
import { signatureOf, startReceiver } from '../support/webhook-receiver.js';
import { runCommand, scratchFolder, startServe } from './run-command.js';

function csv(count: number) {
  const rows = Array.from({ length: count }, (_, i) => `web,S${i},100,EUR\n`);
  return `channel,sku,basePrice,baseCurrency\n${rows.join('')}`;
}

async function importPrices(url: string, body: string) {
  const reply = await fetch(`${url}/v1/prices`, {
    method: 'POST',
    headers: { 'content-type': 'text/csv' },
    body,
  });
  t.equal(reply.status, 200, await reply.text());
}

async function untilCurrent(url: string, name: string) {
  while (((await (await fetch(`${url}/v1/projections/${name}`)).json()) as any).state !== 'current')
    await delay(50);
}

t.test('after kill -9 the webhook resumes from its checkpoint, with what changed meanwhile', async (t) => {
  const data = scratchFolder(t);
  const receiver = await startReceiver(t);
  const flags = ['--threads', '1', '--webhook', receiver.url];
  const held = gate();
  receiver.answer = () => (receiver.posts.length === 3 ? held.pass().then(() => 503) : 204);
  const first = await startServe(t, data, flags);
  await importPrices(first.url, csv(4000));
  await held.reached;
  first.child.kill('SIGKILL');
  await first.closed;
  held.open();
  const [changed, ...delivered] = receiver.copy.takeSkus();

  const input = `channel,sku,basePrice\nweb,${changed},101\n`;
  writeFileSync(join(data, 'change.csv'), input);
  t.equal((await runCommand(['import', join(data, 'change.csv'), '--data', data])).code, 0);

  const second = await startServe(t, data, flags);
  await untilCurrent(second.url, 'webhook');
  t.same([receiver.copy.prices.size, receiver.copy.prices.get(changed)], [4000, '101.00']);
  t.equal(receiver.copy.takeSkus().length, 4000 - delivered.length, 'no handled batch came again');

  const secretFile = join(data, 'webhook-secret');
  const secret = readFileSync(secretFile, 'utf8').trim();
  t.ok(receiver.posts.every((post) => post.headers['webhook-signature'] === signatureOf(post, secret)));
  t.equal(statSync(secretFile).mode & 0o777, 0o600);

  const { stdout } = await runCommand(['status', '--data', data]);
  t.match(stdout, /^task-worker +tasks +0 /m);
  t.match(stdout, /^webhook +current +0 +[\d,]+ +none +4,001 +0$/m);
  t.match(
    (await runCommand(['projections', 'rebuild', 'webhook', '--data', data])).stdout,
    /is being rebuilt/,
  );
  await untilCurrent(second.url, 'webhook');
  t.equal(receiver.copy.takeSkus().length, 4000);
});

t.test('a handler that hogs or kills its thread holds up neither jobs nor other projections', async (t) => {
  const data = scratchFolder(t);
  const file = (name: string, handle: string) => {
    const path = join(data, `${name}.mjs`);
    const head =
      "import { appendFileSync, existsSync } from 'node:fs'; const mark = new URL(import.meta.url + '.mark');";
    writeFileSync(path, `${head} export default { name: '${name}', async handle(prices) { ${handle} } };`);
    return ['--projection', path];
  };
  const { url } = await startServe(t, data, [
    ...['--threads', '1'],
    ...file('hog', "appendFileSync(mark, ''); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);"),
    ...file('crash', "if (!existsSync(mark)) { appendFileSync(mark, ''); process.exit(1); }"),
    ...file('picky', "if (prices.some(({ sku }) => sku === 'S2')) throw new Error('No such product');"),
  ]);
  await importPrices(url, csv(10));
  while (!existsSync(join(data, 'hog.mjs.mark'))) await delay(50);
  t.match(await runCommand(['recalculate', '--all', '--url', url, '--json']), {
    code: 0,
    stdout: /"completed"/,
  });
  await untilCurrent(url, 'crash');
  await untilCurrent(url, 'picky');
  const listed = JSON.parse((await runCommand(['projections', '--url', url, '--json'])).stdout);
  t.match(listed, [
    { name: 'crash', sent: 10 },
    { name: 'hog', sent: 0 },
    { name: 'picky', sent: 9 },
  ]);
  t.match(
    (await runCommand(['projections', 'set-aside', 'picky', '--url', url])).stdout,
    /^web +S2 .* No such product$/m,
  );
});

t.test('serve does not start with a projection that it cannot run', async (t) => {
  const data = scratchFolder(t);
  const file = join(data, 'shop.mjs');
  writeFileSync(file, "export default { name: 'shop', handle() {} };");
  const serve = (...flags: string[]) =>
    runCommand(['serve', '--port', '0', '--threads', '1', '--data', data, ...flags]);
  t.match(await serve('--projection', file, '--projection', file), {
    code: 1,
    stderr: 'error: Two projections are named "shop"',
  });
  t.match(await serve('--publish-to', 'kafka'), {
    code: 1,
    stderr: '--publish-to kafka needs --kafka-brokers',
  });
});
