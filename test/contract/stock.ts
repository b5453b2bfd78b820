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
