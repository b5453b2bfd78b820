import { EventEmitter, on } from 'node:events';
import { type Collection, MutateInSpec } from 'couchbase';
import type { Client } from '../../cli/client.js';
import { catalogueOf, priceAt, sizeOf } from '../../cli/demo/catalogue.js';
import { times } from '../../cli/demo/catalogue-settings.js';
import { vBucketOfKey } from '../../src/catalog/vbucket.js';
import type { Services } from '../../test/support/services/index.js';
import type { Bench } from '../bench.js';
import { kafkaOf } from '../clients.js';
import { type Figures, inParallel, SECOND_RATE } from '../installation.js';
import { TEST_SERVER_NOTE } from '../services.js';
import { measure, type Processes } from '../usage.js';
import { documentMaker, type PriceDocument, repricer } from './documents.js';
import { checkPeer, FORMULA_OMITS, type StoredPrice } from './formula.js';
import { createIndex, SCOPE_FIELDS } from './search-index.js';

const TOPIC = 'article-tasks';
const JOB_KEY = 'article-job';
const PARTITIONS = 8;
const PAGE_SIZE = 1000;

interface Task {
  id: string;
  vBucket: number;
  from: number;
}

/** Counts by vBucket, stores the job with a status for each page, and returns the tasks. */
async function planJob(index: Client, store: Collection): Promise<Task[]> {
  const { aggregations } = await index.post<{
    aggregations: { counts: { buckets: { key: number; doc_count: number }[] } };
  }>('/_search', { size: 0, aggs: { counts: { terms: { field: 'vBucket', size: 1024 } } } });
  const tasks = aggregations.counts.buckets.flatMap(({ key, doc_count }) =>
    times(Math.ceil(doc_count / PAGE_SIZE), (page) => ({
      id: `job-${key}-${page + 1}`,
      vBucket: key,
      from: page * PAGE_SIZE,
    })),
  );
  await store.insert(JOB_KEY, { taskStatuses: Object.fromEntries(tasks.map(({ id }) => [id, false])) });
  return tasks;
}

async function runTask(
  task: Task,
  index: Client,
  store: Collection,
  reprice: (price: PriceDocument) => void,
): Promise<void> {
  const { hits } = await index.post<{ hits: { hits: { _id: string }[] } }>('/_search', {
    query: { bool: { filter: { term: { vBucket: task.vBucket } } } },
    from: task.from,
    size: PAGE_SIZE,
    _source: false,
  });
  await inParallel(64, hits.hits, async ({ _id }) => {
    const { content, cas } = await store.get(_id);
    reprice(content);
    await store.replace(_id, content, { cas });
  });
  await store.mutateIn(JOB_KEY, [MutateInSpec.replace(`taskStatuses.${task.id}`, true)]);
}

/** The published design, read plainly: a document for each price, `from`/`size` pages, a status write for each task. */
export async function timeArticle(
  bench: Bench,
  services: Services,
  store: Collection,
  processes: Processes,
): Promise<Figures> {
  const catalogue = catalogueOf(bench.peerSize(200_000));
  const count = sizeOf(catalogue);
  const documentAt = documentMaker(catalogue);
  const keyAt = (place: number): string => {
    const { channel, sku } = priceAt(catalogue, place);
    return `${channel}::${sku}`;
  };
  const kafka = kafkaOf(services);
  const [admin, producer, consumer] = [
    kafka.admin(),
    kafka.producer(),
    kafka.consumer({ groupId: TOPIC, maxWaitTimeInMs: 100, sessionTimeout: 120_000 }),
  ];
  try {
    await inParallel(
      128,
      times(count, (place) => place),
      (place) => store.upsert(keyAt(place), documentAt(place)),
    );
    const index = await createIndex(
      services.env.REPRICE_ELASTICSEARCH_URL,
      'article',
      [...SCOPE_FIELDS, 'vBucket'],
      count,
      (place) => [keyAt(place), { ...documentAt(place), vBucket: vBucketOfKey(keyAt(place)) }],
    );
    await Promise.all([admin.connect(), producer.connect(), consumer.connect()]);
    await admin.createTopics({
      topics: [{ topic: TOPIC, numPartitions: PARTITIONS }],
      waitForLeaders: false,
    });
    await consumer.subscribe({ topic: TOPIC, fromBeginning: true });

    const reprice = repricer(catalogue, SECOND_RATE);
    const outcomes = new EventEmitter();
    await consumer.run({
      partitionsConsumedConcurrently: PARTITIONS,
      eachMessage: ({ message }) =>
        runTask(JSON.parse(String(message.value)), index, store, reprice).then(
          () => void outcomes.emit('done'),
          (error) => void outcomes.emit('error', error),
        ),
    });

    const { usage } = await measure({ workers: process.pid, ...processes }, async () => {
      const done = on(outcomes, 'done');
      const tasks = await planJob(index, store);
      await producer.send({
        topic: TOPIC,
        messages: tasks.map((task) => ({ key: task.id, value: JSON.stringify(task) })),
      });
      for (const _task of tasks) await done.next();
    });

    const readPrice = async (place: number): Promise<StoredPrice> => {
      const { content } = await store.get(keyAt(place));
      return [place, content.regular, content.price];
    };
    return {
      ...usage,
      count,
      checked: await checkPeer(catalogue, (indexes) => Promise.all(indexes.map(readPrice))),
      notes: [
        `One worker process, ${PARTITIONS} tasks at a time. ${TEST_SERVER_NOTE}`,
        `${FORMULA_OMITS}; also retries, and new prices in the search index`,
        'Writes a Couchbase document for each price, which Reprice leaves to a projection',
      ],
    };
  } finally {
    await Promise.all([admin.disconnect(), producer.disconnect(), consumer.disconnect()]);
  }
}
