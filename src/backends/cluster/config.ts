export const DURABILITY_LEVELS = ['persist-to-majority', 'majority-and-persist', 'majority', 'none'] as const;
export const SASL_MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;

/** Each field is the flag of the same name. docs/cluster.md describes them. */
export interface ClusterConfig {
  prefix: string;

  couchbaseUrl: string;
  couchbaseUsername: string;
  couchbasePassword: string;
  couchbaseBucket: string;
  couchbaseCaFile?: string;
  couchbaseDurability: (typeof DURABILITY_LEVELS)[number];

  /** One node, or several with commas between them. */
  elasticsearchUrl: string;
  elasticsearchUsername?: string;
  elasticsearchPassword?: string;
  elasticsearchApiKey?: string;
  elasticsearchCaFile?: string;
  elasticsearchShards: number;
  /** In seconds. */
  elasticsearchTimeout: number;

  /** `host:port`, with commas between them. */
  kafkaBrokers: string;
  kafkaTls?: boolean;
  kafkaCaFile?: string;
  kafkaCertFile?: string;
  kafkaKeyFile?: string;
  kafkaUsername?: string;
  kafkaPassword?: string;
  kafkaSaslMechanism: (typeof SASL_MECHANISMS)[number];
  kafkaPartitions: number;
  /** In seconds. */
  kafkaSessionTimeout: number;
}

export const CLUSTER_DEFAULTS = {
  prefix: 'reprice',
  couchbaseBucket: 'reprice',
  couchbaseDurability: 'majority-and-persist',
  elasticsearchShards: 1,
  elasticsearchTimeout: 30,
  kafkaSaslMechanism: 'scram-sha-512',
  kafkaPartitions: 16,
  kafkaSessionTimeout: 15,
} as const satisfies Partial<ClusterConfig>;

/** No dot or colon: those end the prefix in every name, so one installation's names are never another's. */
export const PREFIX_PATTERN: RegExp = /^[a-z][a-z0-9-]{0,39}$/;

export function commaSeparated(list: string): string[] {
  return list.split(',').map((item) => item.trim());
}
