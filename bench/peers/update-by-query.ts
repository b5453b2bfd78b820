import { deepStrictEqual } from 'node:assert';
import { Client } from '../../cli/client.js';
import { catalogueOf, sizeOf } from '../../cli/demo/catalogue.js';
import { FIRST_RATE } from '../../cli/demo/catalogue-settings.js';
import type { Services } from '../../test/support/services/index.js';
import type { Bench } from '../bench.js';
import { type Figures, SECOND_RATE } from '../installation.js';
import { measure } from '../usage.js';
import { documentMaker, type PriceDocument, scriptOf, scriptParameters } from './documents.js';
import { checkPeer, FORMULA_OMITS, type StoredPrice } from './formula.js';
import { createIndex, SCOPE_FIELDS } from './search-index.js';

export async function timeUpdateByQuery(bench: Bench, services: Services): Promise<Figures> {
  const catalogue = catalogueOf(bench.peerSize(1_000_000));
  const count = sizeOf(catalogue);
  const documentAt = documentMaker(catalogue);
  const url = services.env.REPRICE_ELASTICSEARCH_URL;
  const index = await createIndex(url, 'by-query', [...SCOPE_FIELDS, 'price'], count, (place) => [
    place,
    documentAt(place),
  ]);

  // This reports each page of the scroll in a header of the reply, which soon outgrows what a client reads.
  await new Client(url).put('/_cluster/settings', { transient: { 'task_resource_tracking.enabled': false } });

  const source = `def p = ctx._source;\n${scriptOf({ any: 'def', number: 'double' })}`;
  const bodyAt = (rate: string): object => ({
    script: { source, params: scriptParameters(catalogue, rate) },
  });
  const query = { slices: 'auto', scroll_size: 5000, refresh: true };
  // A real server has long since compiled its hot paths, so a tenth of the work is done once, untimed.
  await index.post('/_update_by_query', bodyAt(FIRST_RATE), { ...query, max_docs: Math.ceil(count / 10) });
  const body = bodyAt(SECOND_RATE);
  const { value: reply, usage } = await measure({ search: services.search.pid }, () =>
    index.post<{ updated: number; failures: unknown[] }>('/_update_by_query', body, query),
  );
  deepStrictEqual([reply.updated, reply.failures], [count, []]);

  const checked = await checkPeer(catalogue, async (indexes) => {
    const { docs } = await index.post<{ docs: { _source: PriceDocument }[] }>('/_mget', {
      ids: indexes.map(String),
    });
    return docs.map(({ _source }, place): StoredPrice => [indexes[place], _source.regular, _source.price]);
  });
  await index.delete('');
  return {
    ...usage,
    count,
    checked,
    notes: [
      'OpenSearch, a shard and a slice for each core, translog synced',
      FORMULA_OMITS,
      'Writes a searchable document for each price, which Reprice leaves to a projection',
    ],
  };
}
