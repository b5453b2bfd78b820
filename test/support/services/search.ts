import { readFileSync } from 'node:fs';
import { chmod, cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { downloadElasticsearch, downloadOpenSearch, IS_ROOT, run } from './downloads.js';
import { freePort, ServerProcess, type Service } from './server-process.js';

export type SearchEngine = 'elasticsearch' | 'opensearch';

export interface SearchOptions {
  /** Only OpenSearch comes with scripting and `_update_by_query`. */
  engine?: SearchEngine;
  heapMegabytes?: number;
  /** Node settings, over the defaults. */
  settings?: Record<string, unknown>;
  /** Further files for the configuration folder, by name. */
  files?: Record<string, string>;
}

const NOBODY = 65534;

const ENGINES = {
  elasticsearch: {
    name: 'Elasticsearch',
    variable: 'ES',
    download: downloadElasticsearch,
    settings: { 'xpack.security.enabled': false },
  },
  opensearch: { name: 'OpenSearch', variable: 'OPENSEARCH', download: downloadOpenSearch, settings: {} },
};

/** One node of Elasticsearch or OpenSearch. */
export async function startSearch(folder: string, options: SearchOptions = {}): Promise<Service> {
  const { engine = 'elasticsearch', heapMegabytes = 768 } = options;
  const { name, variable, download, settings } = ENGINES[engine];
  // Both servers write into their home, so each run has a copy.
  const home = join(folder, engine);
  await cp(await download(), home, { recursive: true });
  for (const part of ['logs', 'plugins', 'tmp']) await mkdir(join(home, part), { recursive: true });
  const port = await freePort();
  const files = {
    [`${engine}.yml`]: JSON.stringify({
      'discovery.type': 'single-node',
      'network.host': '127.0.0.1',
      'http.port': port,
      'transport.port': await freePort(),
      'cluster.routing.allocation.disk.threshold_enabled': false,
      ...settings,
      ...options.settings,
    }),
    ...options.files,
  };
  for (const [file, text] of Object.entries(files)) await writeFile(join(home, 'config', file), text);
  await run('chmod', ['-R', 'u+x', join(home, 'bin')]);
  if (IS_ROOT) {
    await chmod(folder, 0o711);
    await run('chown', ['-R', `${NOBODY}:${NOBODY}`, home]);
  }

  const pidFile = join(home, 'logs/pid');
  const logFile = join(folder, `${engine}.log`);
  const server = new ServerProcess({
    name,
    command: join(home, 'bin', engine),
    args: ['--pidfile', pidFile],
    options: {
      cwd: home,
      ...(IS_ROOT && { uid: NOBODY, gid: NOBODY }),
      env: {
        PATH: process.env.PATH,
        [`${variable}_JAVA_HOME`]: await javaHome(),
        [`${variable}_JAVA_OPTS`]: `-Xms${heapMegabytes}m -Xmx${heapMegabytes}m`,
        [`${variable}_TMPDIR`]: join(home, 'tmp'),
      },
    },
    logFile,
    isReady: async () => {
      const log = await readFile(logFile, 'utf8');
      return /\] started/.test(log) && /recovered \[\d+\] indices/.test(log);
    },
    workingPid: () => Number(readFileSync(pidFile, 'utf8')),
  });
  await server.start();
  return { server, env: { REPRICE_ELASTICSEARCH_URL: `http://127.0.0.1:${port}` } };
}

async function javaHome(): Promise<string | undefined> {
  return /java\.home = (.*)/.exec(await run('java', ['-XshowSettings:properties', '-version']))?.[1];
}
