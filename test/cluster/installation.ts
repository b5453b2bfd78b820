import { randomBytes } from 'node:crypto';
import type { Test } from 'tap';
import { CLUSTER_DEFAULTS, type ClusterConfig } from '../../src/backends/cluster/config.js';
import { type ClusterBackend, openCluster } from '../../src/backends/cluster/index.js';
import { testLog } from '../support/backend.js';

export type Env = Record<string, string | undefined>;

/** The variables of a new installation on the given servers, which it may share with others. */
export function newInstallation(servers: Env = process.env): Env {
  if (!servers.REPRICE_KAFKA_BROKERS) {
    throw new Error(
      'No servers are named. Use `npm run test:cluster`, or export what `npm run services` prints.',
    );
  }
  return {
    REPRICE_KAFKA_PARTITIONS: '6',
    REPRICE_KAFKA_SESSION_TIMEOUT: '6',
    ...Object.fromEntries(Object.entries(servers).filter(([name]) => name.startsWith('REPRICE_'))),
    REPRICE_PREFIX: `test-${randomBytes(5).toString('hex')}`,
  };
}

export function configOf(env: Env): ClusterConfig {
  const config: any = { ...CLUSTER_DEFAULTS };
  for (const [variable, value] of Object.entries(env)) {
    const name = variable
      .slice('REPRICE_'.length)
      .toLowerCase()
      .replace(/_(.)/g, (_, first) => first.toUpperCase());
    config[name] = typeof config[name] === 'number' ? Number(value) : value;
  }
  return config;
}

/** A back end with its topics and an empty, complete index. */
export async function openEmptyCluster(env: Env = newInstallation()): Promise<ClusterBackend> {
  const backend = await openCluster(configOf(env), testLog);
  await Promise.all([backend.bus.createTopics(), backend.index.replace(undefined)]);
  await backend.index.markComplete((await backend.index.generation())?.name ?? '');
  return backend;
}

/** With TEST_BACKEND naming this module, the API's tests run on the cluster. */
export async function openTestBackend(t: Test): Promise<ClusterBackend> {
  const backend = await openEmptyCluster({ ...newInstallation(), REPRICE_KAFKA_PARTITIONS: '2' });
  t.teardown(() => backend.close());
  return backend;
}
