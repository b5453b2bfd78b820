import type { Logger } from 'pino';
import { priceKey } from '../../../catalog/vbucket.js';
import type { VersionedProjection } from '../../../projections/projection.js';
import type { ClusterConfig } from '../config.js';
import { KafkaBus } from '../kafka/bus.js';
import { createKafka, KafkaConnection } from '../kafka/client.js';
import { createTopics, missingTopics } from '../kafka/topics.js';

/** A record for each changed price, keyed so that compaction keeps the last of each. */
export function createProjection(config: ClusterConfig, log: Logger): VersionedProjection {
  const bus = new KafkaBus(config, log);
  return {
    name: 'kafka',
    version: '1',
    batchSize: 10_000,
    handle: (prices) =>
      bus.publish(
        'prices',
        prices.map((price) => ({ key: priceKey(price.channel, price.sku), value: JSON.stringify(price) })),
      ),
    /** Others are reading the topic, so it is only created, never emptied. */
    async reset() {
      const connection = new KafkaConnection(() => createKafka(config, log).admin());
      try {
        await connection.use(async (admin) => {
          if ((await missingTopics(admin, config)).includes('prices'))
            await createTopics(admin, config, ['prices']);
        });
      } finally {
        await connection.close();
      }
    },
    close: () => bus.close(),
  };
}
