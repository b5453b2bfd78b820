import { type Collection, connect } from 'couchbase';
import { Kafka, logLevel } from 'kafkajs';
import type { Services } from '../test/support/services/index.js';

export async function withCollection<Value>(
  { env }: Services,
  work: (collection: Collection) => Promise<Value>,
): Promise<Value> {
  const cluster = await connect(env.REPRICE_COUCHBASE_URL, {
    username: env.REPRICE_COUCHBASE_USERNAME,
    password: env.REPRICE_COUCHBASE_PASSWORD,
    timeouts: { kvTimeout: 60_000 },
    tracingConfig: { enableTracing: false },
    metricsConfig: { enableMetrics: false },
  });
  try {
    return await work(cluster.bucket(env.REPRICE_COUCHBASE_BUCKET).defaultCollection());
  } finally {
    await cluster.close();
  }
}

export function kafkaOf({ env }: Services): Kafka {
  return new Kafka({ brokers: env.REPRICE_KAFKA_BROKERS.split(','), logLevel: logLevel.NOTHING });
}
