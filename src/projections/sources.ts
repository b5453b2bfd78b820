import type { ClusterConfig } from '../backends/cluster/config.js';

/** The servers that have a built-in projection, named after them. */
export const SERVERS = ['kafka', 'couchbase', 'elasticsearch'] as const;
export type Server = (typeof SERVERS)[number];

/** Says how to make a projection. It is plain data, so that it can be handed to a thread. */
export type ProjectionSource =
  | { kind: 'file'; file: string }
  | { kind: 'webhook'; url: string; secret?: string }
  | { kind: Server; config: ClusterConfig };
