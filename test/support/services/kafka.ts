import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { downloadKafka, run } from './downloads.js';
import { freePort, heapFlags, ServerProcess, type Service } from './server-process.js';

export interface KafkaOptions {
  heapMegabytes?: number;
  /** Broker properties, over the defaults. Clients connect to the listener named `CLIENT`. */
  properties?: Record<string, string>;
  /** For the tool that formats its storage, such as `--add-scram`. */
  formatOptions?: string[];
}

/** One KRaft node that is both broker and controller. */
export async function startKafka(folder: string, options: KafkaOptions = {}): Promise<Service> {
  const classPath = await downloadKafka();
  const broker = `127.0.0.1:${await freePort()}`;
  const controller = `127.0.0.1:${await freePort()}`;
  const internal = `127.0.0.1:${await freePort()}`;
  const properties = {
    'process.roles': 'broker,controller',
    'node.id': 1,
    'controller.quorum.voters': `1@${controller}`,
    listeners: `CLIENT://${broker},INTERNAL://${internal},CONTROLLER://${controller}`,
    'listener.security.protocol.map': 'CLIENT:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT',
    'inter.broker.listener.name': 'INTERNAL',
    'controller.listener.names': 'CONTROLLER',
    'log.dirs': join(folder, 'kafka-data'),
    'offsets.topic.replication.factor': 1,
    'offsets.topic.num.partitions': 4,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'transaction.state.log.num.partitions': 1,
    'group.initial.rebalance.delay.ms': 0,
    'log.cleaner.dedupe.buffer.size': 8 << 20,
    ...options.properties,
  };
  const file = join(folder, 'kafka.properties');
  await writeFile(
    file,
    Object.entries(properties).map(([name, value]) => `${name}=${value}\n`),
  );
  const java = [...heapFlags(options.heapMegabytes ?? 512), '-cp', classPath];
  const clusterId = `A${randomBytes(16).toString('base64url').slice(1)}`;
  const format = ['format', '--cluster-id', clusterId, '--config', file, ...(options.formatOptions ?? [])];
  await run('java', [...java, 'kafka.tools.StorageTool', ...format]);

  const logFile = join(folder, 'kafka.log');
  const server = new ServerProcess({
    name: 'Kafka',
    command: 'java',
    args: [
      '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
      '-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info',
      ...java,
      'kafka.Kafka',
      file,
    ],
    logFile,
    isReady: async () => (await readFile(logFile, 'utf8')).includes('Kafka Server started'),
  });
  await server.start();
  return { server, env: { REPRICE_KAFKA_BROKERS: broker } };
}
