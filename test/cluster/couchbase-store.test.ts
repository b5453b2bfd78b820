import t from 'tap';
import { FORMAT } from '../../src/backends/cluster/couchbase/documents.js';
import { openCluster } from '../../src/backends/cluster/index.js';
import { testLog } from '../support/backend.js';
import { configOf, newInstallation } from './installation.js';

const env = newInstallation();
const cluster = await openCluster(configOf(env), testLog);
const { store, couchbase } = cluster;
t.teardown(() => cluster.close());
const raw = async (key: string) => (await couchbase.get(`${env.REPRICE_PREFIX}:${key}`))?.content;

await t.test('stores JSON as JSON documents, under the prefix', async (t) => {
  const [json, binary] = [Buffer.from('{"a":1}'), Buffer.from([1, 2])];
  await store.write([
    { key: 'json', value: json, cas: null },
    { key: 'binary', value: binary, cas: null },
  ]);
  t.same(await raw('json'), { bytes: json, format: FORMAT.json });
  t.same(await raw('binary'), { bytes: binary, format: FORMAT.binary });

  const other = await openCluster(configOf(newInstallation()), testLog);
  t.teardown(() => other.close());
  t.strictSame(await other.store.get(['json']), [undefined]);
});

await t.test('loses the swap with a version that the SDK would ignore or abort on', async (t) => {
  await store.write([{ key: 'guarded', value: Buffer.from('kept'), cas: null }]);
  for (const cas of ['', '0', 'text', '-1', '1.5', '18446744073709551616']) {
    t.strictSame(await store.write([{ key: 'guarded', value: Buffer.from('lost'), cas }]), [undefined], cas);
  }
  t.equal((await raw('guarded'))?.bytes.toString(), 'kept');
});

await t.test('removes the parts of a large value along with it, and names one that is missing', async (t) => {
  const value = Buffer.alloc(17 << 20, 1);
  const partsOf = async (key: string): Promise<string[]> => JSON.parse(`${(await raw(key))?.bytes}`);
  const present = async (parts: string[]) =>
    (await Promise.all(parts.map((part) => couchbase.get(part)))).filter(Boolean).length;

  const [cas = null] = await store.write([{ key: 'large', value, cas: null }]);
  const first = await partsOf('large');
  await store.write([{ key: 'large', value, cas }]);
  const second = await partsOf('large');
  t.same([await present(first), await present(second)], [0, 5]);

  await couchbase.discard(second[0]);
  await t.rejects(store.get(['large']), { code: 'damaged', message: /large/ });
  await store.remove(['large']);
  t.equal(await present(second), 0);
});
