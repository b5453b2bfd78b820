import { readFileSync } from 'node:fs';
import kafkajs, { type Kafka, type KafkaConfig, type SASLOptions } from 'kafkajs';
import type { Logger } from 'pino';
import { messageOf, RepriceError } from '../../../errors.js';
import { type ClusterConfig, commaSeparated } from '../config.js';
import { Connection, unavailable, withinDeadline } from '../connection.js';
import { registerCodecs } from './codecs.js';
import { defaultSocketFactory, stopIdlePolling } from './internals.js';

export const KAFKA_SERVER: string = 'Kafka';

registerCodecs();
stopIdlePolling();

export function createKafka(config: ClusterConfig, log: Logger): Kafka {
  const { kafkaSaslMechanism: mechanism, kafkaUsername: username, kafkaPassword: password = '' } = config;
  return new kafkajs.Kafka({
    clientId: config.prefix,
    brokers: commaSeparated(config.kafkaBrokers),
    ssl: tlsOf(config),
    sasl: username ? ({ mechanism, username, password } as SASLOptions) : undefined,
    connectionTimeout: 3000,
    requestTimeout: 8000,
    retry: { retries: 3, initialRetryTime: 100, maxRetryTime: 1000 },
    // Requests share a connection, and one would otherwise wait for the broker to acknowledge the last.
    socketFactory: (options) => defaultSocketFactory(options).setNoDelay(true),
    // What matters of its warnings and errors also reaches the adapter, which reports it once.
    logLevel: kafkajs.logLevel.WARN,
    logCreator: () => (entry) => log.debug({ reason: entry.log.error }, `kafkajs: ${entry.log.message}`),
  });
}

function tlsOf({ kafkaTls, kafkaCaFile, kafkaCertFile, kafkaKeyFile }: ClusterConfig): KafkaConfig['ssl'] {
  const [ca, cert, key] = [kafkaCaFile, kafkaCertFile, kafkaKeyFile].map(
    (file) => file && readFileSync(file),
  );
  return kafkaTls || ca || cert || key ? { ca, cert, key } : undefined;
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

export function translateKafkaError(error: unknown): RepriceError {
  if (error instanceof RepriceError) return error;
  const cause = rootCause(error);
  const type = cause instanceof Error && 'type' in cause ? cause.type : undefined;
  if (type === 'MESSAGE_TOO_LARGE')
    return new RepriceError('limit_exceeded', 'An event is too large for Kafka.');
  const isMissing = type === 'UNKNOWN_TOPIC_OR_PARTITION';
  return unavailable(KAFKA_SERVER, isMissing ? 'a topic is missing. Run `reprice setup`.' : messageOf(cause));
}

interface Connectable {
  connect(): Promise<void>;
  disconnect(): Promise<void>;
}

/** A producer or an admin client. It is replaced after any failure, since some leave it broken for good. */
export class KafkaConnection<Client extends Connectable> extends Connection<Client> {
  constructor(create: () => Client) {
    super({
      server: KAFKA_SERVER,
      connect: async () => {
        const client = create();
        await client.connect().catch(async (error) => {
          await client.disconnect();
          throw translateKafkaError(error);
        });
        return client;
      },
      disconnect: (client) => client.disconnect(),
    });
  }

  async use<Result>(work: (client: Client) => Promise<Result>): Promise<Result> {
    const client = await this.get();
    const result = work(client);
    try {
      return await withinDeadline(KAFKA_SERVER, result);
    } catch (error) {
      this.discard(client);
      // A call that is still being retried connects its client again.
      result.finally(() => client.disconnect()).catch(() => undefined);
      throw translateKafkaError(error);
    }
  }
}
