import type { BackupHeader, RestoreResult } from '../../schemas/maintenance.js';
import type { StoredTokens } from '../../schemas/token.js';
import { TOKENS_KEY } from '../access/tokens.js';
import { reindexBlocks } from '../catalog/after-indexing.js';
import { blocksOfChannels } from '../catalog/catalog.js';
import { CHANNELS_KEY } from '../catalog/channels.js';
import { termPageKeys } from '../catalog/terms.js';
import { slices, sum } from '../collections.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { SWEEP_KEY } from '../jobs/keys.js';
import { revisionKey } from '../rulebook/rulebooks.js';
import { decodeDocument, readDocument, updateDocument } from '../storage/documents.js';
import { HEADER_KEY } from './backup.js';
import { type BackupEntry, invalidBackup, readBackupFile } from './backup-file.js';

const BYTES_PER_WRITE = 8 * 1024 * 1024;
const DOCUMENTS_PER_WRITE = 2000;
/** Nothing leads to these until a later document is stored, so they can be written before the file is checked. */
const UNREACHABLE = /^(block|job)\//;
const REACHABLE = /^(terms\/\d+|revision\/\d+|sweep|channels|tokens)$/;

/** The header of the backup whose restore has begun and not ended. */
export function unfinishedRestore({ store }: Engine): Promise<BackupHeader | undefined> {
  return readDocument(store, HEADER_KEY);
}

/** Restores into an empty installation. After a crash, run it again with the same file. */
export async function restore(engine: Engine, body: AsyncIterable<Buffer>): Promise<RestoreResult> {
  const entries = readBackupFile(body);
  try {
    const first = await entries.next();
    if (first.done || first.value.key !== HEADER_KEY) throw invalidBackup('is damaged');
    const header = decodeDocument<BackupHeader>(HEADER_KEY, first.value.value);
    const resumed = await begin(engine, header, first.value);
    const written = [HEADER_KEY];
    const held = await storeUnreachable(engine, entries, written).catch(async (error: unknown) => {
      if (!resumed)
        for (const keys of slices(written.reverse(), DOCUMENTS_PER_WRITE)) await engine.store.remove(keys);
      throw error;
    });
    await reveal(engine, held);
    return { createdAt: header.createdAt, ...(await finish(engine)) };
  } finally {
    await entries.return(undefined);
  }
}

/** True if this backup's restore had begun before. */
async function begin(engine: Engine, header: BackupHeader, entry: BackupEntry): Promise<boolean> {
  const unfinished = await unfinishedRestore(engine);
  if (unfinished?.id === header.id) return true;
  const used = await engine.store.get([CHANNELS_KEY, revisionKey(1), ...termPageKeys(1)]);
  const [cas] = used.some(Boolean) ? [] : await engine.store.write([{ ...entry, cas: null }]);
  if (cas !== undefined) return false;
  const state = unfinished ? `holds part of the backup of ${unfinished.createdAt}` : 'holds data';
  throw new RepriceError(
    'conflict',
    `This installation ${state}. Restore into an empty data directory, or under a new prefix.`,
  );
}

async function insert({ store }: Engine, entries: readonly BackupEntry[]): Promise<void> {
  for (const slice of slices(entries, DOCUMENTS_PER_WRITE))
    await store.write(slice.map((entry) => ({ ...entry, cas: null })));
}

/** Reads the file to its end, and returns the entries that were not stored. */
async function storeUnreachable(
  engine: Engine,
  entries: AsyncIterable<BackupEntry>,
  written: string[],
): Promise<BackupEntry[]> {
  const held: BackupEntry[] = [];
  const batch: BackupEntry[] = [];
  let bytes = 0;
  for await (const { key, value } of entries) {
    if (REACHABLE.test(key)) {
      held.push({ key, value: Buffer.from(value) });
      continue;
    }
    if (!UNREACHABLE.test(key)) throw invalidBackup('is damaged');
    written.push(key);
    batch.push({ key, value });
    bytes += value.length;
    if (bytes < BYTES_PER_WRITE) continue;
    await insert(engine, batch.splice(0));
    bytes = 0;
  }
  await insert(engine, batch);
  return held;
}

/** Running workers find revisions from the first up, and blocks from the channels: those two go last. */
async function reveal(engine: Engine, held: readonly BackupEntry[]): Promise<void> {
  for (const { key, value } of held.filter((entry) => entry.key === TOKENS_KEY)) {
    const { tokens } = decodeDocument<StoredTokens>(key, value);
    await updateDocument<StoredTokens>(engine.store, key, ({ tokens: own } = { tokens: [] }) => ({
      tokens: [...own, ...tokens.filter(({ name }) => !own.some((token) => token.name === name))],
    }));
  }
  const last = [SWEEP_KEY, revisionKey(1), CHANNELS_KEY];
  await insert(
    engine,
    held.filter(({ key }) => !last.includes(key)),
  );
  for (const lastKey of last)
    await insert(
      engine,
      held.filter(({ key }) => key === lastKey),
    );
}

async function finish(engine: Engine): Promise<Omit<RestoreResult, 'createdAt'>> {
  const channels = await engine.catalog.channels.list();
  const [error] = await reindexBlocks(engine, blocksOfChannels(channels));
  if (error) throw error;
  await engine.index.refresh();
  const { byVBucket } = await engine.index.count([{}]);
  await engine.store.remove([HEADER_KEY]);
  return {
    prices: sum(byVBucket),
    channels: channels.length,
    revision: (await engine.rulebooks.current()).revision,
  };
}
