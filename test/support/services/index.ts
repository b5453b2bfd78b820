import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type CouchbaseOptions, startCouchbase } from './couchbase.js';
import { type KafkaOptions, startKafka } from './kafka.js';
import { type SearchOptions, startSearch } from './search.js';
import type { ServerProcess } from './server-process.js';

export { VERSIONS } from './downloads.js';

export interface ServicesOptions {
  couchbase?: CouchbaseOptions;
  search?: SearchOptions;
  kafka?: KafkaOptions;
}

export interface Services {
  couchbase: ServerProcess;
  search: ServerProcess;
  kafka: ServerProcess;
  /** The `REPRICE_*` variables that point at them. */
  env: Record<string, string>;
  /** Holds their data and their logs. */
  folder: string;
  /** Kills the servers and removes their files. */
  stop(): Promise<void>;
}

/** Downloads what is not yet cached, and starts the three servers on free loopback ports. */
export async function startServices(options: ServicesOptions = {}): Promise<Services> {
  const folder = await mkdtemp(join(tmpdir(), 'reprice-services-'));
  const starts = [
    startCouchbase(folder, options.couchbase),
    startSearch(folder, options.search),
    startKafka(folder, options.kafka),
  ] as const;
  const stop = async (): Promise<void> => {
    await Promise.allSettled(starts.map(async (start) => (await start).server.stop()));
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const [couchbase, search, kafka] = await Promise.all(starts);
    return {
      couchbase: couchbase.server,
      search: search.server,
      kafka: kafka.server,
      env: { ...couchbase.env, ...search.env, ...kafka.env },
      folder,
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

export function envLines(env: Record<string, string>): string {
  return Object.entries(env)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('');
}
