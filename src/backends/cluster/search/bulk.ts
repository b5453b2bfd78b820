import type { Client, estypes } from '@elastic/elasticsearch';
import { systemClock } from '../../../clock.js';
import { unavailable } from '../connection.js';
import { isRequestsFault, SEARCH_SERVER, statusOf } from './client.js';

const PAUSES_WHEN_BUSY = [100, 400, 1600];
const CONFLICT = 409;
const BUSY = 429;

/** The two lines of a bulk request that store a document, unless it is already at this version or a later one. */
export function versionedWrite(id: string, version: number, document: object): string {
  return `${versionedAction('index', id, version)}${JSON.stringify(document)}\n`;
}

/** The server remembers a removal's version only for `index.gc_deletes`, by default a minute. */
export function versionedRemoval(id: string, version: number): string {
  return versionedAction('delete', id, version);
}

function versionedAction(action: 'index' | 'delete', id: string, version: number): string {
  return `{"${action}":{"_id":${JSON.stringify(id)},"version":${version},"version_type":"external"}}\n`;
}

/** Sends versioned writes to an alias, which unlike an index is never created by writing to it. */
export async function sendBulk(client: Client, alias: string, writes: readonly string[]): Promise<void> {
  let unsent = writes;
  for (const pause of [0, ...PAUSES_WHEN_BUSY]) {
    if (pause > 0) await systemClock.sleep(pause);
    unsent = await sendOnce(client, alias, unsent);
    if (unsent.length === 0) return;
  }
  throw unavailable(SEARCH_SERVER, 'it refuses writes, being overloaded or short of disk space');
}

/** Resolves to the writes that the server was too busy for. The client does not send those again. */
async function sendOnce(
  client: Client,
  alias: string,
  writes: readonly string[],
): Promise<readonly string[]> {
  let reply: estypes.BulkResponse;
  try {
    reply = await client.transport.request<estypes.BulkResponse>({
      method: 'POST',
      path: `/${alias}/_bulk`,
      querystring: { require_alias: true, filter_path: 'errors,items.*.status,items.*.error' },
      bulkBody: writes.join(''),
    });
  } catch (error) {
    if (statusOf(error) === BUSY) return writes;
    throw error;
  }
  if (!reply.errors) return [];
  return writes.filter((_, position) => {
    const [{ status, error }] = Object.values(reply.items[position]);
    if (!error || status === CONFLICT) return false;
    if (status === BUSY) return true;
    const reason = `a write failed: ${error.reason}`;
    throw isRequestsFault(status, error.type) ? new Error(reason) : unavailable(SEARCH_SERVER, reason);
  });
}
