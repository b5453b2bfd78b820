import { once } from 'node:events';
import kafkajs, { type Cluster, type Kafka } from 'kafkajs';
import type { Logger } from 'pino';
import { SECOND, systemClock } from '../../../clock.js';
import type { Consumer, Subscription } from '../../../ports.js';
import type { ClusterConfig } from '../config.js';
import { withinDeadline } from '../connection.js';
import { KAFKA_SERVER, translateKafkaError } from './client.js';
import { Gatherer, HEARTBEAT_MILLISECONDS } from './gatherer.js';
import { fetchTopicId } from './internals.js';
import { groupIdOf, topicName } from './topics.js';

/** A fetch returns as soon as there is a message. An idle one holds up a rebalance or a stop for this long. */
const FETCH_WAIT_MILLISECONDS = 400;
const MOST_PARTITIONS = 256;
/** Longer than a rebalance may take. */
const LONGEST_SILENCE = 90 * SECOND;

/** Keeps one member in the group until stopped. After any failure it starts again with a new client. */
export function subscribe(
  kafka: Kafka,
  config: ClusterConfig,
  consumer: Consumer,
  parentLog: Logger,
): Subscription {
  const stopping = new AbortController();
  const log = parentLog.child({ topic: consumer.topic, group: consumer.group });
  const topic = topicName(config, consumer.topic);
  let reported: string | undefined;

  async function takePart(): Promise<void> {
    const failing = new AbortController();
    const ending = AbortSignal.any([stopping.signal, failing.signal]);
    const ended = once(ending, 'abort');
    const { member, cluster } = createMember(kafka, config, consumer);
    member.on(member.events.CRASH, ({ payload }) => failing.abort(payload.error));
    // kafkajs reports a crash only once it has disconnected, which can itself hang.
    const watchdog = setTimeout(() => failing.abort(new Error('no heartbeat was answered')), LONGEST_SILENCE);
    member.on(member.events.HEARTBEAT, () => watchdog.refresh());
    member.on(member.events.GROUP_JOIN, () => {
      watchdog.refresh();
      if (reported) log.info('Reading from Kafka again');
      reported = undefined;
    });

    let topicId = '';
    const gatherer = new Gatherer(consumer, log, ending, async () => {
      // Read before the first fetch and after this one, so the messages are certainly from this topic.
      if ((await fetchTopicId(cluster(), topic)) === topicId) return topicId;
      failing.abort(new Error('the topic was deleted and created again'));
      throw failing.signal.reason;
    });
    const join = async (): Promise<void> => {
      await member.connect();
      await member.subscribe({ topics: [topic], fromBeginning: true });
      topicId = await fetchTopicId(cluster(), topic);
      if (ending.aborted) return;
      await member.run({
        // Only what the handler has finished is resolved, and only what is resolved is committed.
        eachBatchAutoResolve: false,
        autoCommitThreshold: 1,
        partitionsConsumedConcurrently: MOST_PARTITIONS,
        eachBatch: (payload) => gatherer.take(payload),
      });
    };
    const joined = join().catch((error) => failing.abort(error));

    await ended;
    clearTimeout(watchdog);
    await gatherer.idle();
    // A member that cannot say that it leaves is dropped at the session time-out.
    const left = joined.then(() => member.disconnect());
    await withinDeadline(KAFKA_SERVER, left).catch(() => undefined);
    failing.signal.throwIfAborted();
  }

  async function keepTakingPart(): Promise<void> {
    while (!stopping.signal.aborted) {
      await takePart().catch((error) => {
        const { message } = translateKafkaError(error);
        if (message !== reported)
          log.warn({ reason: message }, 'Cannot read from Kafka, and will keep trying');
        reported = message;
      });
      await systemClock.sleep(SECOND, stopping.signal);
    }
  }

  const running = keepTakingPart();
  return {
    stop: () => {
      stopping.abort();
      return running;
    },
  };
}

interface Member {
  member: ReturnType<Kafka['consumer']>;
  cluster(): Cluster;
}

function createMember(kafka: Kafka, config: ClusterConfig, { topic, group }: Consumer): Member {
  let cluster: Cluster;
  const member = kafka.consumer({
    groupId: groupIdOf(config, topic, group),
    allowAutoTopicCreation: false,
    sessionTimeout: config.kafkaSessionTimeout * SECOND,
    heartbeatInterval: HEARTBEAT_MILLISECONDS,
    maxWaitTimeInMs: FETCH_WAIT_MILLISECONDS,
    retry: { retries: 5, restartOnFailure: async () => false },
    // An assigner is the one place where kafkajs hands out a consumer's connections.
    partitionAssigners: [
      (context) => {
        cluster = context.cluster;
        return kafkajs.PartitionAssigners.roundRobin(context);
      },
    ],
  });
  return { member, cluster: () => cluster };
}
