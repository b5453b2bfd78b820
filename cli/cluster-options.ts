import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  CLUSTER_DEFAULTS as DEFAULTS,
  DURABILITY_LEVELS,
  PREFIX_PATTERN,
  SASL_MECHANISMS,
} from '../src/backends/cluster/config.js';
import { wholeNumber } from './options.js';

function prefix(text: string): string {
  if (PREFIX_PATTERN.test(text)) return text;
  throw new InvalidArgumentError(
    'It must be up to 40 lower-case letters, digits and hyphens, starting with a letter.',
  );
}

/** For a command that connects to the cluster's servers. Its options are then a `ClusterConfig`. */
export function withClusterOptions(command: Command): Command {
  return command
    .option(
      '--prefix <name>',
      'starts every key, index and topic of this installation',
      prefix,
      DEFAULTS.prefix,
    )
    .optionsGroup('Couchbase:')
    .requiredOption('--couchbase-url <url>', 'a couchbase:// or couchbases:// connection string')
    .requiredOption('--couchbase-username <name>', 'the user')
    .requiredOption('--couchbase-password <password>', 'its password')
    .option('--couchbase-bucket <name>', 'the bucket', DEFAULTS.couchbaseBucket)
    .option('--couchbase-ca-file <file>', 'the certificate authority to trust')
    .addOption(
      new Option('--couchbase-durability <level>', 'what a write waits for')
        .choices(DURABILITY_LEVELS)
        .default(DEFAULTS.couchbaseDurability),
    )
    .optionsGroup('Elasticsearch or OpenSearch:')
    .requiredOption('--elasticsearch-url <urls>', 'one node, or several with commas between them')
    .option('--elasticsearch-username <name>', 'the user')
    .option('--elasticsearch-password <password>', 'its password')
    .option('--elasticsearch-api-key <key>', 'an encoded API key, instead of a user')
    .option('--elasticsearch-ca-file <file>', 'the certificate authority to trust')
    .option(
      '--elasticsearch-shards <count>',
      'shards of a new index',
      wholeNumber(1, 256),
      DEFAULTS.elasticsearchShards,
    )
    .option(
      '--elasticsearch-timeout <seconds>',
      'the longest wait for an answer',
      wholeNumber(1, 3600),
      DEFAULTS.elasticsearchTimeout,
    )
    .optionsGroup('Kafka:')
    .requiredOption('--kafka-brokers <addresses>', 'host:port, or several with commas between them')
    .option('--kafka-tls', 'connect with TLS, as any of the next three also does')
    .option('--kafka-ca-file <file>', 'the certificate authority to trust')
    .option('--kafka-cert-file <file>', 'a client certificate')
    .option('--kafka-key-file <file>', 'its private key')
    .option('--kafka-username <name>', 'the SASL user')
    .option('--kafka-password <password>', 'its password')
    .addOption(
      new Option('--kafka-sasl-mechanism <name>', 'how the user signs in')
        .choices(SASL_MECHANISMS)
        .default(DEFAULTS.kafkaSaslMechanism),
    )
    .option(
      '--kafka-partitions <count>',
      'partitions of a new topic',
      wholeNumber(1, 256),
      DEFAULTS.kafkaPartitions,
    )
    .option(
      '--kafka-session-timeout <seconds>',
      'how long a silent worker keeps its partitions',
      wholeNumber(6, 1800),
      DEFAULTS.kafkaSessionTimeout,
    )
    .optionsGroup('Options:');
}
