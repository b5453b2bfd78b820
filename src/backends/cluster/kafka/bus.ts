import kafkajs, { type Admin, type ICustomPartitioner, type Kafka, type Producer } from 'kafkajs';
import type { Logger } from 'pino';
import { systemClock } from '../../../clock.js';
import {
  type Bus,
  type Consumer,
  type Message,
  type Subscription,
  TOPICS,
  type Topic,
} from '../../../ports.js';
import { runsOf } from '../batches.js';
import type { ClusterConfig } from '../config.js';
import { createKafka, KafkaConnection } from './client.js';
import { subscribe } from './subscription.js';
import { createTopics, groupIdOf, missingTopics, topicName } from './topics.js';

/** A broker takes about 1 MB for a partition at once, and kafkajs does not split what it is given. */
const BYTES_PER_SEND = 900_000;
const BYTES_AROUND_RECORD = 32;
const READY_CHECKS = 30;

/** A number picks the partition. Text is hashed as Java's producers do. */
const partitioner: ICustomPartitioner = () => {
  const byHash = kafkajs.Partitioners.DefaultPartitioner();
  return (placing) => {
    const { partition } = placing.message;
    return partition === undefined ? byHash(placing) : partition % placing.partitionMetadata.length;
  };
};

function sizeOf({ key, value }: Message): number {
  return Buffer.byteLength(String(key)) + Buffer.byteLength(value) + BYTES_AROUND_RECORD;
}

export class KafkaBus implements Bus {
  private readonly kafka: Kafka;
  private readonly producer: KafkaConnection<Producer>;
  private readonly admin: KafkaConnection<Admin>;
  /** Apart, because a client that has asked about a topic cannot list topics once that one is deleted. */
  private readonly topicsAdmin: KafkaConnection<Admin>;
  private readonly subscriptions = new Set<Subscription>();

  constructor(
    private readonly config: ClusterConfig,
    private readonly log: Logger,
  ) {
    this.kafka = createKafka(config, log);
    this.admin = new KafkaConnection(() => this.kafka.admin());
    this.topicsAdmin = new KafkaConnection(() => this.kafka.admin());
    this.producer = new KafkaConnection(() =>
      this.kafka.producer({ allowAutoTopicCreation: false, createPartitioner: partitioner }),
    );
  }

  async publish(topic: Topic, messages: readonly Message[]): Promise<void> {
    for (const run of runsOf(messages, BYTES_PER_SEND, sizeOf)) {
      const records = run.map(({ key, value }) => ({
        key: String(key),
        value,
        partition: typeof key === 'number' ? key : undefined,
      }));
      await this.producer.use((producer) =>
        producer.send({ topic: topicName(this.config, topic), messages: records, acks: -1, timeout: 5000 }),
      );
    }
  }

  /** There is no need to wait for the group: a new one starts from the oldest message. */
  async subscribe(consumer: Consumer): Promise<Subscription> {
    const subscription = subscribe(this.kafka, this.config, consumer, this.log);
    this.subscriptions.add(subscription);
    return { stop: () => subscription.stop().finally(() => this.subscriptions.delete(subscription)) };
  }

  lag(topic: Topic, group: string): Promise<number> {
    const name = topicName(this.config, topic);
    return this.admin.use(async (admin) => {
      // In this order, so that a message published in between counts as waiting.
      const [acknowledged] = await admin.fetchOffsets({
        groupId: groupIdOf(this.config, topic, group),
        topics: [name],
      });
      const next = new Map(
        acknowledged.partitions.map(({ partition, offset }) => [partition, Number(offset)]),
      );
      let lag = 0;
      for (const { partition, low, high } of await admin.fetchTopicOffsets(name)) {
        lag += Math.max(0, Number(high) - Math.max(Number(low), next.get(partition) ?? 0));
      }
      return lag;
    });
  }

  missingTopics(): Promise<Topic[]> {
    return this.topicsAdmin.use((admin) => missingTopics(admin, this.config));
  }

  /** Creates the topics that are missing, and resolves to those once every partition has a leader. */
  async createTopics(): Promise<Topic[]> {
    const missing = await this.missingTopics();
    if (missing.length > 0) await this.topicsAdmin.use((admin) => createTopics(admin, this.config, missing));
    for (const topic of TOPICS) await this.untilServed(topic);
    return missing;
  }

  async close(): Promise<void> {
    await Promise.all([...this.subscriptions].map((subscription) => subscription.stop()));
    await Promise.all([this.producer.close(), this.admin.close(), this.topicsAdmin.close()]);
  }

  private async untilServed(topic: Topic): Promise<void> {
    for (let check = 1; ; check++) {
      try {
        // On new brokers, this also brings the coordinator of groups into being.
        await this.lag(topic, 'setup');
        return;
      } catch (error) {
        if (check === READY_CHECKS) throw error;
        await systemClock.sleep(200);
      }
    }
  }
}
