import { crc32 } from 'node:zlib';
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
  // A rebuild starts from the blocks.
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
    // Stands for the other fields in a comparison. With no source, they only ever change along with it.
    digest: { type: 'integer', index: false, store: true },
  },
};

export type Kind = 'price' | 'block';

/** Without a digest it matches nothing: a removal overwrites, as a deleted document's version is soon forgotten. */
export interface IndexDocument {
  id: string;
  fields: { digest?: number; [field: string]: unknown };
}

export function* documentsOf(update: IndexUpdate): Generator<IndexDocument> {
  const { channel, vBucket, attributes } = update;
  for (const { sku, removed, brand, categories: category, tags: tag } of update.entries()) {
    const digest = crc32(`${sku}\n${brand ?? ''}\n${category.join('\t')}\n${tag.join('\t')}`) | 0;
    const fields = removed ? {} : { kind: 'price', channel, vBucket, sku, brand, category, tag, digest };
    yield { id: `${channel.length}:${channel}:${sku}`, fields };
  }
  let prices = 0;
  for (let slot = 0; slot < attributes.slots; slot++) if (attributes.baseCurrency[slot] !== 0) prices++;
  const fields = prices === 0 ? {} : { kind: 'block', channel, vBucket, prices, digest: prices };
  yield { id: `block:${vBucket}:${channel}`, fields };
}

export function* writesOf(updates: readonly IndexUpdate[]): Generator<string> {
  for (const update of updates) {
    for (const { id, fields } of documentsOf(update)) yield versionedWrite(id, update.seq, fields);
  }
}
