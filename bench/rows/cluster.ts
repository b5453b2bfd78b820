import { availableParallelism } from 'node:os';
import { Client } from '../../cli/client.js';
import { type Catalogue, catalogueOf } from '../../cli/demo/catalogue.js';
import type { Services } from '../../test/support/services/index.js';
import type { Bench, Group } from '../bench.js';
import { type Daemon, LISTENING, reprice, startDaemon } from '../command.js';
import { type Figures, Installation } from '../installation.js';
import { TEST_SERVER_NOTE, withServices } from '../services.js';

export function startWorker({ env }: Services, flags: string[] = []): Promise<Daemon> {
  return startDaemon(['worker', ...flags], /Reprice is working/, env);
}

/** Imports the catalogue into new servers, through one API process and a worker process for each core. */
export function withCluster(
  bench: Bench,
  catalogue: Catalogue,
  work: (installation: Installation, services: Services, imported: Figures) => Promise<void>,
): Promise<void> {
  return withServices(async (services, serverProcesses) => {
    await reprice(['setup'], services.env);
    const daemons = new Map<string, Daemon>();
    const stop = async (): Promise<void> => {
      await Promise.all(Array.from(daemons.values(), (daemon) => daemon.stop()));
    };
    try {
      for (let worker = 1; worker <= availableParallelism(); worker++)
        daemons.set(`worker ${worker}`, await startWorker(services));
      const api = await startDaemon(['api', '--port', '0'], LISTENING, services.env);
      daemons.set('api', api);
      const processes = {
        ...Object.fromEntries(Array.from(daemons, ([name, { pid }]) => [name, pid])),
        ...serverProcesses,
      };
      const installation = new Installation(
        { client: new Client(api.announcement), processes, stop },
        catalogue,
      );
      await work(installation, services, await bench.load(installation));
    } finally {
      await stop();
    }
  });
}

export const cluster: Group = {
  name: 'cluster-job',
  rows: ['cluster', 'cluster-import'],
  run: (bench) =>
    withCluster(bench, catalogueOf(bench.upTo(10_000_000)), async (installation, _services, imported) => {
      bench.record('cluster-import', 'reprice import of shuffled CSV, until stored and indexed', imported);
      await bench.row(
        'cluster',
        'the rate job on Couchbase, OpenSearch and Kafka, all on this machine',
        async () => {
          const figures = await installation.timeRateJob();
          return { ...figures, notes: [...(figures.notes ?? []), TEST_SERVER_NOTE] };
        },
      );
    }),
};
