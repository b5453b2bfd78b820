import type { Group } from '../bench.js';
import { withServices } from '../services.js';
import { timeUpdateByQuery } from './update-by-query.js';

export const clusterPeers: Group = {
  name: 'peer-cluster',
  rows: ['update-by-query', 'article'],
  run: (bench) =>
    withServices(async (services, processes) => {
      await bench.row('update-by-query', 'the rate job as _update_by_query with slices', () =>
        timeUpdateByQuery(bench, services),
      );
      await bench.row('article', "the rate job by a plain reading of the article's design", async () => {
        const { timeArticle } = await import('./article.js');
        const { withCollection } = await import('../clients.js');
        return withCollection(services, (store) => timeArticle(bench, services, store, processes));
      });
    }),
};
