import { blocksOfChannels, Catalog } from '../../src/catalog/catalog.js';
import { indexUpdateOf } from '../../src/catalog/index-update.js';
import type { IndexUpdate } from '../../src/catalog/types.js';
import { applyChanges } from '../../src/changes/apply.js';
import { ChangeEncoder } from '../../src/changes/encoder.js';
import { RecordReader, RecordWriter } from '../../src/changes/records.js';
import { createEngine } from '../../src/engine.js';
import type { Backend } from '../../src/ports.js';
import { Stopwatch } from '../../src/stopwatch.js';
import { testLog } from '../support/backend.js';

export interface StockedPrice {
  channel: string;
  sku: string;
  brand: string | null;
  categories: string[];
  tags: string[];
  deleted?: boolean;
}

/** Stores and indexes changes with the engine's own code, since an index may answer from the blocks. */
export function openStock(backend: Backend): (prices: StockedPrice[]) => Promise<void> {
  const engine = createEngine({ backend, log: testLog });
  let offset = 0;
  return async (prices) => {
    const writer = new RecordWriter();
    const encoder = new ChangeEncoder(engine.catalog.terms, () => writer);
    await encoder.addAll(
      prices.map((price, row) => ({ row, basePrice: 10_000, baseCurrency: 'EUR', ...price })),
    );
    const { channels } = encoder;
    const submissions = [{ log: 'stock', offset: offset++, end: writer.length, channels, guarded: false }];
    const batch = { records: new RecordReader(writer.take()), submissions, dryRun: false };
    await applyChanges(engine, batch, new Stopwatch());
  };
}

/** What the index should hold for each of a channel's blocks as they are now stored. */
export async function updatesOf({ store }: Backend, channel: string): Promise<IndexUpdate[]> {
  const catalog = new Catalog(store);
  const blocks = await catalog.load(blocksOfChannels([channel]), ['skus', 'attributes']);
  return blocks
    .filter(({ cas }) => cas !== null)
    .map((block) => {
      const { vBucket, info } = block;
      const columns = { channel, vBucket, seq: info.seq, skus: block.skus(), attributes: block.attributes() };
      return indexUpdateOf(columns, catalog.terms);
    });
}
