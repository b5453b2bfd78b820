import type {
  ProjectionRecord,
  ProjectionState,
  ProjectionStatus,
  SetAsidePrice,
} from '../../schemas/projection.js';
import { sum } from '../collections.js';
import type { Engine } from '../engine.js';
import { secondsToCatchUp, tenths } from '../status/rate.js';
import { readDocument } from '../storage/documents.js';
import { readCheckpoints } from './checkpoints.js';
import { activeProjectors, findRecord, groupOf, projectionNames, recordKey } from './records.js';

export async function listProjections(engine: Engine): Promise<ProjectionStatus[]> {
  const statuses = (await projectionNames(engine)).map(async (name) => {
    const record = await readDocument<ProjectionRecord>(engine.store, recordKey(name));
    return record ? statusOf(engine, name, record) : [];
  });
  return (await Promise.all(statuses)).flat();
}

export async function readProjection(engine: Engine, name: string): Promise<ProjectionStatus> {
  return statusOf(engine, name, await findRecord(engine, name));
}

export async function listSetAside(engine: Engine, name: string): Promise<SetAsidePrice[]> {
  const { generation } = await findRecord(engine, name);
  const checkpoints = await readCheckpoints(engine.store, name, generation);
  return checkpoints.flatMap(({ setAside }) => setAside.map(({ position: _position, ...price }) => price));
}

async function statusOf(engine: Engine, name: string, record: ProjectionRecord): Promise<ProjectionStatus> {
  const reports = [...activeProjectors(record, engine.clock.now()).values()];
  // In the order in which work moves, so that none is missed on its way from the bus to a checkpoint.
  const notices = await engine.bus.lag('notices', groupOf(name));
  const checkpoints = await readCheckpoints(engine.store, name, record.generation);
  const lag = sum(checkpoints.map(({ due }) => Object.keys(due).length));

  const stateOf = (): ProjectionState => {
    if (reports.length === 0) return 'stopped';
    if (reports.some(({ failing }) => failing)) return 'failing';
    if (record.resetDue) return 'resetting';
    return lag + notices > 0 || reports.some(({ comparing }) => comparing) ? 'behind' : 'current';
  };
  const state = stateOf();
  const blocksPerSecond = sum(reports.map((report) => report.blocksPerSecond));
  // A notice names at least one block.
  const eta = state === 'behind' ? secondsToCatchUp(Math.max(1, lag + notices), blocksPerSecond) : null;
  return {
    name,
    version: record.version,
    state,
    processes: reports.length,
    lag,
    notices,
    pricesPerSecond: tenths(sum(reports.map((report) => report.pricesPerSecond))),
    etaSeconds: state === 'current' ? 0 : eta,
    sent: sum(checkpoints.map(({ prices }) => prices)),
    setAside: sum(checkpoints.map(({ setAside }) => setAside.length)),
    error: reports.find(({ error }) => error !== null)?.error ?? null,
  };
}
