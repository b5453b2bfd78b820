import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const VERSIONS = {
  kafka: '4.1.2',
  elasticsearch: '8.19.4',
  opensearch: '2.19.1',
  couchbaseMock: '1.5.27',
} as const;

export const IS_ROOT: boolean = process.getuid?.() === 0;

// The search servers refuse to run as root, and no other user can read root's home.
const CACHE =
  process.env.REPRICE_TEST_CACHE ??
  join(IS_ROOT ? '/var/cache' : join(homedir(), '.cache'), 'reprice-services');

/** Resolves to all that the command printed. */
export async function run(command: string, args: string[], cwd?: string): Promise<string> {
  try {
    const { stdout, stderr } = await promisify(execFile)(command, args, { cwd, maxBuffer: 1 << 26 });
    return stdout + stderr;
  } catch (error: any) {
    const reason = error.code === 'ENOENT' ? 'is not on the PATH' : `failed:\n${error.stdout}${error.stderr}`;
    throw new Error(`The test servers need ${command}, which ${reason}`);
  }
}

/** The folder appears whole or not at all, so that an interrupted download is never used. */
async function cached(name: string, download: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  await mkdir(CACHE, { recursive: true });
  const partial = await mkdtemp(`${folder}.partial-`);
  try {
    await download(partial);
    await chmod(partial, 0o755);
    await rename(partial, folder);
  } catch (error) {
    await rm(partial, { recursive: true, force: true });
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

function maven(folder: string, ...args: string[]): Promise<string> {
  return run('mvn', ['--batch-mode', '--quiet', `-DoutputDirectory=${folder}`, ...args], folder);
}

/** The broker's class path. */
export async function downloadKafka(): Promise<string> {
  const pom = fileURLToPath(new URL('kafka-pom.xml', import.meta.url));
  const jars = await cached(`kafka-${VERSIONS.kafka}`, (folder) =>
    maven(folder, '--file', pom, `-Dkafka.version=${VERSIONS.kafka}`, 'dependency:copy-dependencies'),
  );
  return join(jars, '*');
}

/** The test server's jar. */
export async function downloadCouchbaseMock(): Promise<string> {
  const version = VERSIONS.couchbaseMock;
  const home = await cached(`couchbase-mock-${version}`, (folder) =>
    maven(folder, 'dependency:copy', `-Dartifact=com.couchbase.mock:CouchbaseMock:${version}`),
  );
  return join(home, `CouchbaseMock-${version}.jar`);
}

/** The server's home. This is Elastic's build for integration tests: the real server, with few modules. */
export async function downloadElasticsearch(): Promise<string> {
  const name = `elasticsearch-${VERSIONS.elasticsearch}`;
  const artifact = `org.elasticsearch.distribution.integ-test-zip:elasticsearch:${VERSIONS.elasticsearch}:zip`;
  const unpacked = await cached(name, (folder) =>
    maven(folder, 'dependency:unpack', `-Dartifact=${artifact}`),
  );
  return join(unpacked, name);
}

/** The server's home. It runs on the machine's own Java, so the package's JDK is left out. */
export async function downloadOpenSearch(): Promise<string> {
  const options = ['--yes', '--quiet', '--no-deps', '--always-copy', '--channel', 'conda-forge'];
  const home = await cached(`opensearch-${VERSIONS.opensearch}`, (folder) =>
    run('micromamba', [
      'create',
      ...options,
      '--prefix',
      join(folder, 'env'),
      `opensearch=${VERSIONS.opensearch}`,
    ]),
  );
  return join(home, 'env/libexec/opensearch');
}
