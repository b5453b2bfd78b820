import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import t, { type Test } from 'tap';
import { Client, path } from '../../cli/client.js';
import { saveAs } from '../../cli/output-file.js';
import { scratchFolder } from './run-command.js';

async function serving(t: Test, listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as any).port}`;
}

t.test('a SKU stays one path segment, under the prefix of the URL and with the token', async (t) => {
  const url = await serving(t, (request, response) =>
    response.end(JSON.stringify([request.url, request.headers.authorization])),
  );
  const client = new Client(`${url}/pricing/`, 'secret');
  t.same(await client.get(path`/v1/prices/${'..'}/${'a/b?c#ü'}`, { tag: ['x', 'y z'], brand: undefined }), [
    '/pricing/v1/prices/../a%2Fb%3Fc%23%C3%BC?tag=x&tag=y+z',
    'Bearer secret',
  ]);
});

t.test('a list follows its cursor and stops at the limit', async (t) => {
  const url = await serving(t, (request, response) => {
    const query = new URLSearchParams(request.url?.split('?')[1]);
    const from = Number(query.get('cursor'));
    const items = [0, 1, 2, 3, 4].slice(from, from + Math.min(2, Number(query.get('limit'))));
    response.end(
      JSON.stringify({ items, next: from + items.length < 5 ? String(from + items.length) : null }),
    );
  });
  t.same(await new Client(url).list('/'), [0, 1, 2, 3, 4]);
  t.same(await new Client(url).list('/', {}, 3), [0, 1, 2]);
});

t.test('an upload whose file fails is cut off, so that the server never sees it end', async (t) => {
  let wasComplete: Promise<boolean> | undefined;
  const stream = new Readable({ read() {} });
  stream.push('channel,sku\n');
  const url = await serving(t, (request) => {
    wasComplete = new Promise((resolve) => request.resume().on('close', () => resolve(request.complete)));
    stream.destroy(new Error('the disk failed'));
  });
  await t.rejects(
    new Client(url).call('POST', '/', { upload: { contentType: 'text/csv', stream } }),
    /the disk failed/,
  );
  t.equal(await wasComplete, false);
});

t.test('a refusal in the middle of an endless upload is reported with its detail', async (t) => {
  const url = await serving(t, (_request, response) => {
    response
      .writeHead(400, { 'content-type': 'application/problem+json' })
      .end('{"detail":"No column is named sku"}');
  });
  const stream = new Readable({ read: () => setImmediate(() => stream.push(Buffer.alloc(65_536))) });
  await t.rejects(new Client(url).call('POST', '/', { upload: { contentType: 'text/csv', stream } }), {
    status: 400,
    message: 'No column is named sku',
  });
});

t.test("a proxy's error page is reported by its status, without the URL's password", async (t) => {
  const url = await serving(t, (_request, response) => response.writeHead(502).end('<html>'));
  const error: any = await new Client(url.replace('//', '//user:hunter2@')).get('/').catch((error) => error);
  t.equal(error.message, `${url} answered 502 Bad Gateway`);
});

t.test('a download that breaks off leaves the earlier file as it was', async (t) => {
  const url = await serving(t, (_request, response) =>
    response.write('half a row', () => response.destroy()),
  );
  const folder = scratchFolder(t);
  const file = join(folder, 'prices.csv');
  writeFileSync(file, 'yesterday');
  await t.rejects(saveAs(file, await new Client(url).open('GET', '/')), /Cannot save .*prices\.csv/);
  t.equal(readFileSync(file, 'utf8'), 'yesterday');
  t.same(readdirSync(folder), ['prices.csv']);
});
