import type { Admin, ITopicConfig } from 'kafkajs';
import { DAY } from '../../../clock.js';
import { TOPICS, type Topic } from '../../../ports.js';
import type { ClusterConfig } from '../config.js';

const MOST_REPLICAS = 3;
const SINGLE_PARTITION: readonly Topic[] = ['revisions', 'dead-letters'];

const RETENTION: Record<Topic, Record<string, string | number>> = {
  // The sweeper emits these again for as long as they are needed.
  revisions: { 'retention.ms': DAY },
  tasks: { 'retention.ms': DAY },
  submissions: { 'retention.ms': 7 * DAY },
  'price-changes': { 'retention.ms': 7 * DAY },
  notices: { 'retention.ms': 7 * DAY },
  prices: { 'cleanup.policy': 'compact' },
  'dead-letters': { 'retention.ms': 30 * DAY },
};

export function topicName(config: ClusterConfig, topic: Topic): string {
  return `${config.prefix}.${topic}`;
}

/** A group for each topic, since kafkajs assigns only the topics that the group's leader reads. */
export function groupIdOf(config: ClusterConfig, topic: Topic, group: string): string {
  return `${topicName(config, topic)}.${group}`;
}

export async function missingTopics(admin: Admin, config: ClusterConfig): Promise<Topic[]> {
  const existing = new Set(await admin.listTopics());
  return TOPICS.filter((topic) => !existing.has(topicName(config, topic)));
}

/** It does not ask kafkajs to wait for leaders, which fails while a KRaft broker has yet to hear of a topic. */
export async function createTopics(admin: Admin, config: ClusterConfig, topics: Topic[]): Promise<void> {
  const { brokers } = await admin.describeCluster();
  const replicationFactor = Math.min(MOST_REPLICAS, brokers.length);
  const describe = (topic: Topic): ITopicConfig => ({
    topic: topicName(config, topic),
    numPartitions: SINGLE_PARTITION.includes(topic) ? 1 : config.kafkaPartitions,
    replicationFactor,
    configEntries: Object.entries({
      ...RETENTION[topic],
      'min.insync.replicas': Math.max(1, replicationFactor - 1),
      // An offset that named one event must never come to name another.
      'unclean.leader.election.enable': false,
    }).map(([name, value]) => ({ name, value: String(value) })),
  });
  await admin.createTopics({ topics: topics.map(describe), waitForLeaders: false });
}
