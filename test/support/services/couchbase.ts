import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { downloadCouchbaseMock } from './downloads.js';
import { freePort, heapFlags, ServerProcess, type Service } from './server-process.js';

const BUCKET = 'reprice';

export interface CouchbaseOptions {
  /** It holds every document in its heap. */
  heapMegabytes?: number;
}

/**
 * Starts CouchbaseMock, Couchbase's own test server, which chooses its data port itself. A restart
 * would lose that port and all documents, so an outage of it is `pause` and `resume`.
 */
export async function startCouchbase(folder: string, options: CouchbaseOptions = {}): Promise<Service> {
  const jar = await downloadCouchbaseMock();
  const password = randomUUID();
  const restPort = await freePort();
  const env = {
    REPRICE_COUCHBASE_URL: '',
    REPRICE_COUCHBASE_BUCKET: BUCKET,
    REPRICE_COUCHBASE_USERNAME: BUCKET,
    REPRICE_COUCHBASE_PASSWORD: password,
    REPRICE_COUCHBASE_DURABILITY: 'none',
  };
  const server = new ServerProcess({
    name: 'CouchbaseMock',
    command: 'java',
    args: [
      ...heapFlags(options.heapMegabytes ?? 3072),
      ...['-Dfile.encoding=UTF-8', '-jar', jar, '--cccp', '--host', '127.0.0.1', '--port', String(restPort)],
      ...[
        '--nodes',
        '1',
        '--replicas',
        '0',
        '--vbuckets',
        '1024',
        '--buckets',
        `${BUCKET}:${password}:couchbase`,
      ],
    ],
    logFile: join(folder, 'couchbase.log'),
    isReady: async () => {
      const reply = await fetch(`http://127.0.0.1:${restPort}/pools/default/buckets/${BUCKET}`, {
        headers: { authorization: `Basic ${btoa(`${BUCKET}:${password}`)}` },
      });
      const bucket: any = await reply.json();
      env.REPRICE_COUCHBASE_URL = `couchbase://127.0.0.1:${bucket.nodes[0].ports.direct}?enable_dns_srv=false`;
      return true;
    },
  });
  await server.start();
  return { server, env };
}
