import t from 'tap';
import { holderOf, lockDirectory } from '../../../src/backends/embedded/directory-lock.js';
import { openEmbedded } from '../../../src/backends/embedded/index.js';
import { testLog as log, temporaryDirectory } from '../../support/backend.js';
import { manyPrices, startReprice } from '../../support/harness.js';

t.test('a full disk gives an error, loses nothing, and passes by itself', async (t) => {
  const backend = openEmbedded({ directory: temporaryDirectory(t), log });
  t.teardown(backend.close);
  const reprice = await startReprice(t, { backend });
  await reprice.addPrices(manyPrices(1));
  const { connection } = backend.database;
  const leaveRoomFor = (pages: number) =>
    connection.pragma(
      `max_page_count = ${Number(connection.pragma('page_count', { simple: true })) + pages}`,
    );
  const changes = manyPrices(3000, () => ({ channel: 'more', baseCurrency: 'EUR' }));
  const full = { status: 507, body: { code: 'disk_full', detail: /disk.*full/ } };

  leaveRoomFor(0);
  t.match(await reprice.call('POST', '/v1/prices', changes), full, 'no room for the request');
  leaveRoomFor(30);
  t.match(await reprice.call('POST', '/v1/prices', changes), full, 'no room for its blocks');
  t.equal((await reprice.price('S0')).price, '100.00');

  leaveRoomFor(100_000);
  await reprice.addPrices(changes);
  t.has(await reprice.ok('POST', '/v1/verifications', {}), { prices: 3001, wrongPrices: 0, wrongEntries: 0 });
});

t.test('a database of a newer format is refused', async (t) => {
  const directory = temporaryDirectory(t);
  const backend = openEmbedded({ directory, log });
  backend.database.connection.pragma('user_version = 2');
  await backend.close();
  t.throws(() => openEmbedded({ directory, log }), { code: 'newer_format', message: /Upgrade Reprice/ });
});

t.test('one server at a time holds a data directory, and can be found through it', async (t) => {
  const directory = temporaryDirectory(t);
  const lock = lockDirectory(directory);
  lock.announce('http://127.0.0.1:8080');
  t.has(holderOf(directory), { url: 'http://127.0.0.1:8080', ownerSecret: lock.ownerSecret });
  t.throws(() => lockDirectory(directory), { message: /held by another server, at http:\/\/127.0.0.1:8080/ });
  lock.release();
  t.equal(holderOf(directory), undefined);
  lockDirectory(directory).release();
});
