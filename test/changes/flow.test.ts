import t from 'tap';
import { WHOLE_PRICES } from '../../src/catalog/stored-block.js';
import type { PriceChange } from '../../src/catalog/types.js';
import { withHotBlocks } from '../../src/changes/hot-blocks.js';
import { recordRejected, rejectedChanges } from '../../src/changes/rejected.js';
import { submitChanges } from '../../src/changes/submit.js';
import { skusInOneBlock } from '../support/faults.js';
import { startReprice } from '../support/harness.js';

const skus = skusInOneBlock(300);
const block = { channel: 'web', vBucket: 7 };

t.test('concurrent single requests share writes', async (t) => {
  const reprice = await startReprice(t);
  await Promise.all(skus.slice(0, 40).map((sku) => reprice.addPrices([{ sku, basePrice: 1 }])));
  const [stored] = await reprice.engine.catalog.load([block], []);
  t.equal(stored.info.live, 40);
  t.ok(stored.info.seq < 10, `${stored.info.seq} writes`);
});

t.test('a slow store holds up the sender, and spilled parts are removed in the end', async (t) => {
  const { engine, price } = await startReprice(t);
  const { store } = engine;
  const parts: string[] = [];
  let chunksRead = 0;
  const readWhileWriting: number[] = [];
  const slow = {
    get: store.get.bind(store),
    remove: store.remove.bind(store),
    nextWrite: store.nextWrite.bind(store),
    async write(writes) {
      const before = chunksRead;
      const versions = await store.write(writes);
      parts.push(...writes.map(({ key }) => key));
      readWhileWriting.push(chunksRead - before);
      return versions;
    },
  };
  function* chunks() {
    while (chunksRead++ < 100) {
      const changes = skus.map(
        (sku, row): PriceChange => ({
          row,
          channel: 'web',
          sku,
          basePrice: chunksRead * 10_000,
          baseCurrency: 'EUR',
        }),
      );
      yield { changes, rejected: [] };
    }
  }
  t.has(await submitChanges({ ...engine, store: slow }, chunks()), {
    accepted: 30_000,
    repeatedKeys: 29_700,
  });
  t.ok(parts.length >= 2);
  t.same(
    readWhileWriting,
    parts.map(() => 0),
  );
  t.equal((await price(skus[0])).price, '100.00');
  await submitChanges(engine, [
    { changes: [{ row: 1, channel: 'web', sku: skus[0], cost: 1 }], rejected: [] },
  ]);
  t.same(
    await store.get(parts),
    parts.map(() => undefined),
  );
});

t.test('hot segments are read once, within the bytes that the cache is given', async (t) => {
  const reprice = await startReprice(t);
  await reprice.addPrices(skus.map((sku, i) => ({ sku, basePrice: 100 + i })));
  const keysOfSecondLoad = async (cacheBytes: number) => {
    const { store } = reprice.engine;
    let read = 0;
    const get = (keys: string[]) => {
      read += keys.length;
      return store.get(keys);
    };
    const { catalog } = withHotBlocks({ ...reprice.engine, store: { ...store, get } }, cacheBytes);
    await catalog.load([block], WHOLE_PRICES);
    read = 0;
    await catalog.load([block], WHOLE_PRICES);
    return read;
  };
  t.equal(await keysOfSecondLoad(100_000), 1, 'only the head');
  t.equal(await keysOfSecondLoad(1000), 3);
});

t.test('rejected changes list newest first across pages, each once', async (t) => {
  const { engine } = await startReprice(t);
  const rejections = Array.from({ length: 1200 }, (_, row) => ({ source: 'log', row, reason: 'bad' }));
  await recordRejected(engine, rejections);
  await recordRejected(engine, rejections.slice(-5));
  const rows: number[] = [];
  for await (const { row } of rejectedChanges(engine, Number.POSITIVE_INFINITY)) rows.push(row);
  t.same(rows, rejections.map(({ row }) => row).reverse());
});
