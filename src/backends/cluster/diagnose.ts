import { randomUUID } from 'node:crypto';
import { sum } from '../../collections.js';
import { messageOf } from '../../errors.js';
import type { ClusterBackend } from './index.js';

export interface Finding {
  server: string;
  ok: boolean;
  detail: string;
  /** What to do about a failure. */
  fix?: string;
}

interface Check {
  server: string;
  /** Resolves to what was found to work. */
  run(cluster: ClusterBackend): Promise<string>;
  /** The first pattern that the failure's message matches gives the advice. */
  fixes: [RegExp, string][];
}

const CHECKS: Check[] = [
  {
    server: 'Couchbase',
    run: async ({ store }) => {
      const key = `doctor:${randomUUID()}`;
      await store.write([{ key, value: Buffer.from('{}'), cas: null, ttlSeconds: 60 }]);
      await store.get([key]);
      await store.remove([key]);
      return 'A document was written, read and removed.';
    },
    fixes: [
      [
        /authentication/i,
        'Check --couchbase-username and --couchbase-password, and that the user may read and write the bucket.',
      ],
      [/bucket/i, 'Create the bucket, or name another with --couchbase-bucket.'],
      [
        /durab|feature not available|unsupported/i,
        'Give the bucket as many nodes as its replicas need, or fewer replicas, or lower --couchbase-durability.',
      ],
      [
        /./,
        'Check that --couchbase-url can be reached from here, that --couchbase-bucket exists, and for couchbases:// that --couchbase-ca-file is its authority.',
      ],
    ],
  },
  {
    server: 'Elasticsearch',
    run: async ({ index }) => {
      const generation = await index.generation();
      if (!generation?.complete) throw new Error(`The index is ${generation ? 'incomplete' : 'missing'}.`);
      const { byChannel } = await index.count([{}]);
      const prices = sum(byChannel.values());
      return `The index ${generation.name} is complete. Prices at its last refresh: ${prices}.`;
    },
    fixes: [
      [
        /index is (missing|incomplete)/,
        'Run `reprice setup`, unless it or a rebuild is running. Jobs wait until it ends.',
      ],
      [
        /security_exception|unauthorized|forbidden/i,
        'Check --elasticsearch-api-key, or --elasticsearch-username and --elasticsearch-password, and their privileges.',
      ],
      [
        /certificate/i,
        'Name the server’s authority with --elasticsearch-ca-file, and use a host name that its certificate lists.',
      ],
      [
        /./,
        'Check that --elasticsearch-url can be reached from here, with the right one of http and https, and that the cluster is not red.',
      ],
    ],
  },
  {
    server: 'Kafka',
    run: async ({ bus }) => {
      const missing = await bus.missingTopics();
      if (missing.length > 0) throw new Error(`Topics are missing: ${missing.join(', ')}.`);
      await bus.lag('tasks', 'doctor');
      return 'All topics exist, and the brokers answer for tasks and groups.';
    },
    fixes: [
      [/topics? (are|is) missing/i, 'Run `reprice setup`.'],
      [
        /sasl|auth/i,
        'Check --kafka-username, --kafka-password and --kafka-sasl-mechanism, and the user’s access to topics and groups with the prefix.',
      ],
      [
        /certificate/i,
        'Name the brokers’ authority with --kafka-ca-file, and check --kafka-cert-file and --kafka-key-file.',
      ],
      [
        /./,
        'Check that --kafka-brokers and the addresses that the brokers advertise can be reached from here, and whether they need --kafka-tls or --kafka-username.',
      ],
    ],
  },
];

/** Tries each server as the engine would use it. */
export function diagnose(cluster: ClusterBackend): Promise<Finding[]> {
  return Promise.all(
    CHECKS.map(async ({ server, run, fixes }) => {
      try {
        return { server, ok: true, detail: await run(cluster) };
      } catch (error) {
        const detail = messageOf(error);
        return { server, ok: false, detail, fix: fixes.find(([pattern]) => pattern.test(detail))?.[1] };
      }
    }),
  );
}
