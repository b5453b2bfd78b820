import type { estypes } from '@elastic/elasticsearch';
import type { IndexUpdate } from '../../../catalog/types.js';
import { versionedWrite } from './bulk.js';

/*
 * The index holds an entry for each price, and a summary of each block that says how many prices it
 * has. A scope that names only channels, as an exchange rate's does, is answered from the summaries
 * at a cost that does not grow with the catalogue.
 */

const FILTERED: estypes.MappingProperty = { type: 'keyword', doc_values: false };
const AGGREGATED: estypes.MappingProperty = { type: 'keyword' };

export const MAPPINGS: estypes.MappingTypeMapping = {
  dynamic: 'strict',
  // Nothing is ever read back from an entry, and a rebuild starts from the blocks.
  _source: { enabled: false },
  properties: {
    kind: FILTERED,
    channel: AGGREGATED,
    vBucket: AGGREGATED,
    sku: FILTERED,
    brand: FILTERED,
    category: FILTERED,
    tag: FILTERED,
    prices: { type: 'integer', index: false },
  },
};

export type Kind = 'price' | 'block';

/** What is removed or empty is overwritten, since the version of a deleted document is soon forgotten. */
const MATCHES_NOTHING = {};

export function* writesOf(updates: readonly IndexUpdate[]): Generator<string> {
  for (const update of updates) {
    const { channel, vBucket, seq, attributes } = update;
    for (const { sku, removed, brand, categories, tags } of update.entries()) {
      const entry = { kind: 'price', channel, vBucket, sku, brand, category: categories, tag: tags };
      yield versionedWrite(`${channel.length}:${channel}:${sku}`, seq, removed ? MATCHES_NOTHING : entry);
    }
    let prices = 0;
    for (let slot = 0; slot < attributes.slots; slot++) if (attributes.baseCurrency[slot] !== 0) prices++;
    const summary = { kind: 'block', channel, vBucket, prices };
    yield versionedWrite(`block:${vBucket}:${channel}`, seq, prices === 0 ? MATCHES_NOTHING : summary);
  }
}
