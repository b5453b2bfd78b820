import type { JobProgress, SweepState } from '../../schemas/job.js';
import type { BackupHeader } from '../../schemas/maintenance.js';
import type { Revision } from '../../schemas/revision.js';
import { TOKENS_KEY } from '../access/tokens.js';
import { blocksOfChannels } from '../catalog/catalog.js';
import { CHANNELS_KEY } from '../catalog/channels.js';
import { INLINE } from '../catalog/head.js';
import type { StoredBlock } from '../catalog/stored-block.js';
import { termPageKeys } from '../catalog/terms.js';
import type { BlockRef } from '../catalog/types.js';
import { slices } from '../collections.js';
import type { Engine } from '../engine.js';
import { newId } from '../ids.js';
import { jobKeys, SWEEP_KEY } from '../jobs/keys.js';
import { statusOf } from '../jobs/progress.js';
import { isSettled } from '../jobs/read-jobs.js';
import { revisionKey } from '../rulebook/rulebooks.js';
import { decodeDocument, encodeDocument } from '../storage/documents.js';
import { damaged } from '../storage/format.js';
import { type BackupEntry, writeBackupFile } from './backup-file.js';

export const HEADER_KEY: string = 'restore';

const DOCUMENTS_PER_READ = 64;

/** A backup of a running installation. It holds every change that was acknowledged before it began. */
export function backup(engine: Engine): AsyncIterable<Buffer> {
  return writeBackupFile(entriesOf(engine));
}

/**
 * Each block is copied whole, at one `seq`. Terms and revisions only grow, so copying them after the blocks
 * covers whatever those refer to, and a restore brings every block up to the last revision.
 */
async function* entriesOf(engine: Engine): AsyncGenerator<BackupEntry[]> {
  const { catalog } = engine;
  const header: BackupHeader = {
    id: newId(engine.random),
    createdAt: new Date(engine.clock.now()).toISOString(),
  };
  yield [{ key: HEADER_KEY, value: encodeDocument(header) }];
  const channels = await copy(engine, [CHANNELS_KEY]);
  const names = channels.flatMap(({ key, value }) => decodeDocument<{ names: string[] }>(key, value).names);
  yield* blockEntries(engine, blocksOfChannels(names));
  await catalog.terms.load();
  for (const keys of slices(termPageKeys(catalog.terms.size), DOCUMENTS_PER_READ)) yield copy(engine, keys);
  yield* rulebookEntries(engine);
  yield [...channels, ...(await copy(engine, [TOKENS_KEY]))];
}

async function copy({ store }: Engine, keys: readonly string[]): Promise<BackupEntry[]> {
  const found = await store.get(keys);
  return keys.flatMap((key, i) => (found[i] ? { key, value: found[i].value } : []));
}

function linkedKeys(block: StoredBlock): string[] {
  const { segments, history } = block.info;
  return [...segments.filter((id) => id !== INLINE), ...history.map(({ id }) => id)].map((id) =>
    block.segmentKey(id),
  );
}

async function* blockEntries(engine: Engine, refs: readonly BlockRef[]): AsyncGenerator<BackupEntry[]> {
  for await (const group of engine.catalog.scan(refs, [])) {
    for (const blocks of slices(
      group.filter(({ cas }) => cas !== null),
      16,
    )) {
      const segments = new Map(
        (await copy(engine, blocks.flatMap(linkedKeys))).map((entry) => [entry.key, entry]),
      );
      const whole: BackupEntry[] = [];
      for (const block of blocks) {
        const linked = linkedKeys(block).map((key) => segments.get(key));
        if (linked.every((entry) => entry !== undefined)) {
          for (const { value } of linked) block.checkPart(value);
          whole.push(...linked, { key: block.key, value: block.bytes });
          continue;
        }
        const [head] = await engine.store.get([block.key]);
        if (head?.cas === block.cas) throw damaged(block.name, 'a segment is missing');
        yield* blockEntries(engine, [block]);
      }
      yield whole;
    }
  }
}

async function* rulebookEntries(engine: Engine): AsyncGenerator<BackupEntry[]> {
  const { revision: through } = await engine.rulebooks.current();
  const sweep: SweepState = { through, unsettled: [], snapshotAt: 0 };
  for (let number = 1; number <= through; number++) {
    const [entry] = await copy(engine, [revisionKey(number)]);
    const { job } = decodeDocument<Revision>(entry.key, entry.value);
    if (!job) {
      yield [entry];
      continue;
    }
    const keys = jobKeys(job.id);
    const settled = await isSettled(engine, number);
    // Progress first: it must not tell of a plan that the backup lacks.
    const [progress] = await copy(engine, [keys.progress]);
    const completed =
      progress && statusOf(decodeDocument<JobProgress>(progress.key, progress.value)) === 'completed';
    if (!settled && !completed) sweep.unsettled.push(number);
    yield progress ? [entry, progress, ...(await copy(engine, [keys.plan, keys.job]))] : [entry];
  }
  yield [{ key: SWEEP_KEY, value: encodeDocument(sweep) }];
}
