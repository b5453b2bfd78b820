import type { ChangedPrice } from '../../../../schemas/projection.js';
import { priceKey } from '../../../catalog/vbucket.js';
import type { VersionedProjection } from '../../../projections/projection.js';
import { mapConcurrently } from '../batches.js';
import type { ClusterConfig } from '../config.js';
import { Documents, FORMAT } from '../couchbase/documents.js';

const CALLS_IN_FLIGHT = 256;

/** A JSON document for each price, under `channel::sku`. */
export function createProjection(config: ClusterConfig): VersionedProjection {
  const documents = new Documents(config);
  /** While the bucket is being filled, inserting without a look halves the calls. */
  let lastWasAbsent = true;

  async function store(price: ChangedPrice, generation: number): Promise<void> {
    const key = priceKey(price.channel, price.sku);
    const content = { bytes: Buffer.from(JSON.stringify({ ...price, generation })), format: FORMAT.json };
    for (let look = price.deleted || !lastWasAbsent; ; look = true) {
      const stored = look ? await documents.get(key) : undefined;
      if (look) lastWasAbsent = stored === undefined;
      if (stored && isNewer(stored.content.bytes, price.seq, generation)) return;
      const done = price.deleted
        ? !stored || (await documents.removeAt(key, stored.cas))
        : await documents.swap(key, content, stored?.cas ?? null);
      if (done) return;
    }
  }

  return {
    name: 'couchbase',
    version: '1',
    batchSize: 5000,
    timeoutSeconds: 120,
    handle: (prices, { generation }) =>
      mapConcurrently(prices, CALLS_IN_FLIGHT, (price) => store(price, generation)),
    close: () => documents.close(),
  };
}

/** A rebuild overwrites whatever is there, even a higher `seq` from before a restore. */
function isNewer(bytes: Buffer, seq: number, generation: number): boolean {
  try {
    const stored: { seq: number; generation: number } = JSON.parse(bytes.toString());
    return stored.generation > generation || (stored.generation === generation && stored.seq > seq);
  } catch {
    return false;
  }
}
