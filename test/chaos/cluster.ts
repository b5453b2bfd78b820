import { setTimeout as delay } from 'node:timers/promises';
import { openCluster } from '../../src/backends/cluster/index.js';
import { configOf, type Env, newInstallation } from '../cluster/installation.js';
import { testLog } from '../support/backend.js';
import { startServices } from '../support/services/index.js';
import type { Deployment, Fault, Site } from './deployment.js';
import { cut, freeze, KILL, restart } from './faults.js';
import { CuttingProxy } from './proxy.js';
import { RepriceProcess, runReprice } from './reprice-process.js';

/** Past Kafka's session time-out and the deadline of a call. */
const LONGEST_FREEZE = 12_000;
const REBUILD_TRIES = 30;

/** Two APIs and two workers, on servers of the run's own, each behind a proxy. */
export async function deployCluster({ folder, workerFlags, onEnd }: Site): Promise<Deployment> {
  const proxies = await Promise.all(['Kafka', 'Elasticsearch', 'Couchbase'].map(CuttingProxy.start));
  onEnd(() => Promise.all(proxies.map((proxy) => proxy.stop())));
  const [toKafka, toSearch, toCouchbase] = proxies;
  // Clients connect to the address that the broker advertises, whatever they were given.
  const properties = {
    'advertised.listeners': `CLIENT://127.0.0.1:${toKafka.port}`,
    'inter.broker.listener.name': 'CLIENT',
  };
  const services = await startServices({ kafka: { properties }, couchbase: { heapMegabytes: 1536 } });
  onEnd(services.stop);
  const env = newInstallation({
    ...services.env,
    REPRICE_KAFKA_BROKERS: through(toKafka, services.env.REPRICE_KAFKA_BROKERS),
    REPRICE_ELASTICSEARCH_URL: through(toSearch, services.env.REPRICE_ELASTICSEARCH_URL),
    REPRICE_COUCHBASE_URL: through(toCouchbase, services.env.REPRICE_COUCHBASE_URL),
  });
  advertiseProxy(toCouchbase);
  await runReprice(['setup'], env);

  const apis = [1, 2].map((n) => new RepriceProcess(`api-${n}`, ['api', '--port', '0'], env, folder));
  const workers = [1, 2].map(
    (n) => new RepriceProcess(`worker-${n}`, ['worker', ...workerFlags], env, folder),
  );
  const processes = [...apis, ...workers];
  onEnd(() => Promise.all(processes.map((one) => one.stop())));
  await Promise.all(processes.map((one) => one.start()));
  const backend = await openCluster(configOf(env), testLog);
  onEnd(backend.close);

  return {
    ports: () => apis.map(({ port }) => port),
    proxies,
    faults: [
      ...apis.flatMap((api) => [restart(KILL, 1.5, api), freeze('SIGSTOP', 0.5, api, LONGEST_FREEZE)]),
      ...workers.flatMap((worker) => [
        restart(KILL, 3, worker),
        restart('SIGTERM', 0.5, worker, 'SIGTERM'),
        freeze('SIGSTOP', 2, worker, LONGEST_FREEZE),
      ]),
      ...proxies.map((proxy) => cut(2, proxy, 4000)),
      // CouchbaseMock keeps nothing on disk, so it is only ever frozen.
      ...[services.kafka, services.search].map((server) => restart('server restart', 0.5, server)),
      ...[services.kafka, services.search, services.couchbase].map((server) =>
        freeze('server freeze', 0.7, server, LONGEST_FREEZE),
      ),
      rebuildIndex(env),
    ],
    lanes: 2,
    publish: (key, value) => backend.bus.publish('price-changes', [{ key, value }]),
    observe: (look) => look(backend),
  };
}

/** Points a proxy at a server's address, and returns that address with the proxy's port. */
function through(proxy: CuttingProxy, address: string): string {
  return address.replace(/(?<=127\.0\.0\.1:)\d+/, (port) => {
    proxy.target = () => Number(port);
    return `${proxy.port}`;
  });
}

/** Couchbase's clients go by the ports in the map that the server sends them. */
function advertiseProxy(proxy: CuttingProxy): void {
  const [real, own] = [`${proxy.target()}`, `${proxy.port}`];
  if (real.length !== own.length)
    throw new Error('A port of another length would break the framing of replies');
  const mention = new RegExp(`(?<="kv":|"direct":|127\\.0\\.0\\.1:|localhost:|\\$HOST:)${real}`, 'g');
  proxy.rewriteReply = (bytes) =>
    bytes.includes(real) ? Buffer.from(bytes.toString('latin1').replace(mention, own), 'latin1') : bytes;
}

/** Other faults may break it off. It is then run again, as an operator would. */
function rebuildIndex(env: Env): Fault {
  return {
    kind: 'index rebuild',
    weight: 0.6,
    target: { name: 'the index' },
    async strike() {
      for (let tries = 1; ; tries++) {
        try {
          return await runReprice(['index', 'rebuild'], env);
        } catch (error) {
          if (tries === REBUILD_TRIES) throw error;
          await delay(3000);
        }
      }
    },
  };
}
