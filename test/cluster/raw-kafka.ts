import { randomUUID } from 'node:crypto';
import type { Admin, KafkaMessage } from 'kafkajs';
import type { Test } from 'tap';
import { createKafka } from '../../src/backends/cluster/kafka/client.js';
import { testLog } from '../support/backend.js';
import { configOf, type Env } from './installation.js';

export async function kafkaAdmin(t: Test, env: Env): Promise<Admin> {
  const admin = createKafka(configOf(env), testLog).admin();
  await admin.connect();
  t.teardown(() => admin.disconnect());
  return admin;
}

/** The first messages of one of the installation's topics, as another system would read them. */
export async function readTopic(env: Env, topic: string, count: number): Promise<KafkaMessage[]> {
  const consumer = createKafka(configOf(env), testLog).consumer({
    groupId: randomUUID(),
    maxWaitTimeInMs: 100,
  });
  const messages: KafkaMessage[] = [];
  await consumer.connect();
  await consumer.subscribe({ topics: [`${env.REPRICE_PREFIX}.${topic}`], fromBeginning: true });
  await new Promise<void>((resolve, reject) => {
    const eachBatch = async ({ batch }: { batch: { messages: KafkaMessage[] } }) => {
      if (messages.push(...batch.messages) >= count) resolve();
    };
    consumer.run({ eachBatch }).catch(reject);
  });
  await consumer.disconnect();
  return messages;
}
