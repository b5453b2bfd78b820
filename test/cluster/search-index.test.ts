import t from 'tap';
import { openCluster } from '../../src/backends/cluster/index.js';
import type { IndexUpdate } from '../../src/catalog/types.js';
import { testLog } from '../support/backend.js';
import { configOf, newInstallation } from './installation.js';

const env = { ...newInstallation(), REPRICE_ELASTICSEARCH_SHARDS: '2' };
const cluster = await openCluster(configOf(env), testLog);
const { index, search } = cluster;
t.teardown(() => cluster.close());

const UNAVAILABLE = { code: 'unavailable' };
const PAGES = [{ vBucket: 7, channels: ['web'] }];
const NO_TERMS = { starts: new Int32Array(2), ids: new Int32Array(0) };

/** A block of one price, which is removed if it has no brand. */
function block(seq: number, brand: string | null, channel = 'web', vBucket = 7): IndexUpdate {
  const baseCurrency = Int32Array.of(brand ? 1 : 0);
  return {
    channel,
    vBucket,
    seq,
    attributes: { slots: 1, baseCurrency, brand: Int32Array.of(0), categories: NO_TERMS, tags: NO_TERMS },
    entries: () => [{ sku: `SKU-${vBucket}`, removed: !brand, brand, categories: [], tags: [] }],
  };
}

const countOf = async (selector: object) => (await index.count([selector])).byChannel.get('web') ?? 0;
const indices = async () => Object.keys(await search.indices.get({ index: `${configOf(env).prefix}.*` }));
const currentName = async () => (await index.generation())?.name ?? '';

await t.test('neither answers nor takes writes while it is missing, and no write creates it', async (t) => {
  t.equal(await index.generation(), undefined);
  await t.rejects(index.put([block(1, 'nike')]), UNAVAILABLE);
  await t.rejects(index.refresh(), UNAVAILABLE);
  await t.rejects(index.count([{}]), { ...UNAVAILABLE, message: /missing or incomplete/ });
  await t.rejects(index.findBlocks([{}], PAGES), UNAVAILABLE);
  t.same(await indices(), []);
});

await t.test('is created once by rivals, and answers only when marked complete', async (t) => {
  await Promise.all([index.replace(undefined), index.replace(undefined), index.replace(undefined)]);
  t.same(await indices(), [await currentName()]);
  await index.put([block(5, 'nike')]);
  await t.rejects(index.count([{}]), UNAVAILABLE);
  await t.rejects(index.findBlocks([{}], PAGES), UNAVAILABLE);
  await index.markComplete(await currentName());
  t.match(await index.generation(), { complete: true });
  t.equal(await countOf({ brand: ['nike'] }), 1);
});

await t.test('ignores a late write, also after a removal', async (t) => {
  await index.put([block(4, 'puma'), block(5, 'nike')]);
  await index.refresh();
  t.same([await countOf({ brand: ['nike'] }), await countOf({ brand: ['puma'] })], [1, 0]);
  await index.put([block(7, null)]);
  await index.put([block(6, 'nike')]);
  await index.refresh();
  t.same([await countOf({}), await countOf({ except: { brand: ['puma'] } })], [0, 0]);
});

await t.test('counts missing, stale and surplus entries, and a wrong summary', async (t) => {
  await index.put([block(1, 'nike', 'app', 1), block(1, 'nike', 'app', 2), block(1, 'nike', 'app', 3)]);
  await index.refresh();
  const expected = [
    block(1, 'nike', 'app', 1),
    block(2, 'puma', 'app', 2),
    { ...block(2, null, 'app', 3), entries: () => [] },
    block(1, 'nike', 'app', 4),
  ];
  t.same(await index.differences(expected), [0, 1, 2, 2]);
});

await t.test('reports writes that fail inside a reply of 200', async (t) => {
  const name = await currentName();
  await search.indices.putSettings({ index: name, settings: { 'index.blocks.write': true } });
  await t.rejects(index.put([block(8, 'nike')]), { ...UNAVAILABLE, message: /blocked/ });
  // What a full disk sets. Each write then answers 429.
  const full = { 'index.blocks.write': false, 'index.blocks.read_only_allow_delete': true };
  await search.indices.putSettings({ index: name, settings: full });
  await t.rejects(index.put([block(8, 'nike')]), { ...UNAVAILABLE, message: /disk space/ });
  await search.indices.putSettings({
    index: name,
    settings: { 'index.blocks.read_only_allow_delete': false },
  });
});

await t.test('finds more blocks than one reply may list', async (t) => {
  const channels = Array.from({ length: 70 }, (_, n) => `shop-${n}`);
  const pages = Array.from({ length: 1024 }, (_, vBucket) => ({ vBucket, channels }));
  const summaries = pages.flatMap(({ vBucket }) =>
    channels.map((channel) => ({ ...block(1, 'nike', channel, vBucket), entries: () => [] })),
  );
  await index.put(summaries);
  await index.refresh();
  t.equal((await index.findBlocks([{}], pages)).length, 70 * 1024);
});

await t.test('never answers while its shards are not there', async (t) => {
  const name = await currentName();
  await search.indices.close({ index: name });
  await t.rejects(index.count([{}]), UNAVAILABLE);
  await t.rejects(index.refresh(), UNAVAILABLE);
  await t.rejects(index.put([block(9, 'nike')]), UNAVAILABLE);
});

await t.test('starts afresh when replaced, and the old generation can never be completed', async (t) => {
  const old = await currentName();
  await index.replace(old);
  const fresh = await currentName();
  await index.replace(old);
  t.same(await index.generation(), { name: fresh, complete: false });
  t.same(await indices(), [fresh]);
  await t.rejects(index.markComplete(old), { code: 'conflict' });
  await index.markComplete(fresh);
  t.equal((await index.count([{}])).byChannel.size, 0);
});
