import { ok } from 'node:assert';
import { availableParallelism } from 'node:os';
import { Readable } from 'node:stream';
import { Client } from '../../cli/client.js';
import { chunksOf } from '../../cli/demo/catalogue.js';
import { CONTENT_TYPES } from '../../cli/input-file.js';
import { inParallel } from '../installation.js';

/** A new index with a shard for each core, in which only the named number fields are searchable. */
export async function createIndex(
  url: string,
  name: string,
  fields: string[],
  count: number,
  entryAt: (index: number) => [id: string | number, entry: object],
): Promise<Client> {
  const index = new Client(`${url}/${name}`);
  await index.put('', {
    settings: { number_of_shards: availableParallelism(), number_of_replicas: 0, refresh_interval: -1 },
    mappings: {
      dynamic: false,
      properties: Object.fromEntries(fields.map((field) => [field, { type: 'integer' }])),
    },
  });
  const batches = chunksOf(count, (place) => {
    const [id, entry] = entryAt(place);
    return `${JSON.stringify({ index: { _id: String(id) } })}\n${JSON.stringify(entry)}\n`;
  });
  await inParallel(4, batches, async (batch) => {
    const upload = { contentType: CONTENT_TYPES.ndjson, stream: Readable.from(batch) };
    const reply = await index.call<{ errors: boolean }>('POST', '/_bulk', {
      upload,
      query: { filter_path: 'errors' },
    });
    ok(!reply.errors, `Entries of ${name} were refused`);
  });
  await index.post('/_refresh');
  await index.post('/_flush');
  return index;
}

export const SCOPE_FIELDS: string[] = ['channel', 'product', 'brand', 'category', 'tags'];
