import { createHash } from 'node:crypto';
import t from 'tap';
import { buildServer, listen } from '../../api/server.js';
import { startReprice } from '../support/harness.js';

const tax = { type: 'tax', percent: 10, scope: {} };
const bearer = (secret: string) => ({ authorization: `Bearer ${secret}` });

t.test('without tokens, a web page cannot reach the API', async (t) => {
  const reprice = await startReprice(t, { roles: [] });
  const post = async (headers: Record<string, string>) =>
    (await reprice.call('POST', '/v1/price-settings', tax, headers)).status;
  t.equal(await post({ host: 'localhost:8080', origin: 'https://shop.example' }), 403);
  t.equal(await post({ host: 'localhost:8080', origin: 'http://localhost:3000' }), 403);
  t.equal(await post({ host: 'localhost:8080', origin: 'null' }), 403);
  t.equal(await post({ host: 'rebound.example:8080', origin: 'http://rebound.example:8080' }), 403);
  t.equal(await post({ host: '127.0.0.1.example' }), 403);
  t.equal((await reprice.call('GET', '/openapi.json', undefined, { host: 'rebound.example' })).status, 403);
  t.equal((await reprice.ok('GET', '/health')).revision, 0);
  for (const host of ['localhost:8080', '127.0.0.1:8080', '[::1]:8080'])
    t.equal(await post({ host, origin: `http://${host}` }), 202);
});

t.test('without tokens, the server refuses to listen beyond loopback', async (t) => {
  const { app } = await startReprice(t, { roles: [] });
  await t.rejects(listen(app, '0.0.0.0', 0), { code: 'cannot_start', message: /needs a token/ });
  t.same(app.addresses(), []);
  t.match(await listen(app, '127.0.0.1', 0), 'http://127.0.0.1:');
});

t.test('tokens are named, read-only or read-write, stored hashed, and removable', async (t) => {
  const reprice = await startReprice(t, { roles: [] });
  const writer = bearer(
    (await reprice.ok('POST', '/v1/tokens', { name: 'pricing-desk', access: 'write' })).secret,
  );
  const { secret } = await reprice.ok('POST', '/v1/tokens', { name: 'shop', access: 'read' }, writer);
  const status = async (method: string, url: string, headers = {}, body?: object) =>
    (await reprice.call(method, url, body, headers)).status;

  for (const url of ['/v1/prices', '/%761/prices', '/metrics']) t.equal(await status('GET', url), 401, url);
  t.equal(await status('GET', '/v1/prices', bearer(`${secret}x`)), 401);
  for (const url of ['/health', '/health/live', '/docs']) t.equal(await status('GET', url), 200, url);

  t.same(await reprice.ok('GET', '/v1/me', undefined, bearer(secret)), { name: 'shop', access: 'read' });
  t.equal(await status('GET', '/v1/prices', bearer(secret)), 200);
  t.equal(await status('POST', '/v1/price-settings', bearer(secret), tax), 403);
  t.equal(await status('POST', '/v1/prices', bearer(secret), []), 403);
  for (const url of ['/v1/tokens', '/v1/backup']) t.equal(await status('GET', url, bearer(secret)), 403, url);

  t.equal(await status('POST', '/v1/price-settings', { ...writer, host: 'prices.example' }, tax), 202);
  t.equal((await reprice.engine.rulebooks.revisions([1]))[0]?.author, 'pricing-desk');
  t.notMatch((await reprice.engine.store.get(['tokens']))[0]?.value.toString(), secret);
  t.equal(await status('POST', '/v1/tokens', writer, { name: 'shop', access: 'write' }), 409);
  t.equal(await status('DELETE', '/v1/tokens/shop', writer), 204);
  t.equal(await status('GET', '/v1/prices', bearer(secret)), 401);
});

t.test('tokens come from the configuration too, as secrets or as hashes', async (t) => {
  const [plain, hashed, ownerSecret] = ['0123456789abcdef', 'fedcba9876543210', 'owner-of-the-directory'];
  const tokens = `erp:write:${plain}, feed:read:sha256:${createHash('sha256').update(hashed).digest('hex')}`;
  const reprice = await startReprice(t, { roles: [], access: { tokens, ownerSecret } });
  const names = await Promise.all(
    [plain, hashed, ownerSecret].map(
      async (secret) => (await reprice.ok('GET', '/v1/me', undefined, bearer(secret))).name,
    ),
  );
  t.same(names, ['erp', 'feed', 'local']);
  const refusal = await buildServer(reprice.engine, { tokens: 'erp:write:too-short' }).catch(
    (error) => error,
  );
  t.match(refusal.message, /Token 1.*16 characters/);
  t.notMatch(refusal.message, 'too-short');
});
