import type { NoticeEvent } from '../../schemas/events.js';
import type { ProjectionRecord, ProjectionStatus } from '../../schemas/projection.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { updateDocument } from '../storage/documents.js';
import { ALL_SHARES, checkpointKey } from './checkpoints.js';
import { findRecord, isAlive, recordKey, setListed, withResetDue } from './records.js';
import { readProjection } from './status.js';

const WAKE_UP: NoticeEvent = { version: 1, blocks: [] };

/** Has the projection reset and sent the whole catalogue: now, or when a process next runs it. */
export async function rebuildProjection(engine: Engine, name: string): Promise<ProjectionStatus> {
  await findRecord(engine, name);
  await updateDocument<ProjectionRecord>(
    engine.store,
    recordKey(name),
    (record) => record && withResetDue(record, engine.clock.now()),
  );
  await engine.bus.publish('notices', [{ key: 0, value: JSON.stringify(WAKE_UP) }]);
  return readProjection(engine, name);
}

/** Drops the checkpoints of a projection that no process runs. Its target is left as it is. */
export async function forgetProjection(engine: Engine, name: string): Promise<void> {
  const { projectors } = await findRecord(engine, name);
  if (Object.values(projectors).some((report) => isAlive(report, engine.clock.now()))) {
    throw new RepriceError(
      'conflict',
      `The projection "${name}" is running. Stop the processes that run it first.`,
    );
  }
  await engine.store.remove(ALL_SHARES.map((share) => checkpointKey(name, share)));
  await engine.store.remove([recordKey(name)]);
  await setListed(engine, name, false);
}
