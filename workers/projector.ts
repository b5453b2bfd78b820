import type { ClusterConfig } from '../src/backends/cluster/config.js';
import type { Engine } from '../src/engine.js';
import { RepriceError } from '../src/errors.js';
import type { Subscription } from '../src/ports.js';
import { loadProjectionFile } from '../src/projections/load-file.js';
import type { VersionedProjection } from '../src/projections/projection.js';
import { startProjection } from '../src/projections/projector.js';
import type { ProjectionSource } from '../src/projections/sources.js';
import { webhookProjection } from '../src/projections/webhook.js';
import { together } from './together.js';

/** What every module of src/backends/cluster/projections/ exports. */
interface ServerProjection {
  createProjection(config: ClusterConfig, log: Engine['log']): VersionedProjection;
}

/** `taken` are the names of the other projections of this process. */
export async function openProjection(
  { clock, log }: Engine,
  source: ProjectionSource,
  taken: readonly string[],
): Promise<VersionedProjection> {
  const open = async (): Promise<VersionedProjection> => {
    if (source.kind === 'file') return loadProjectionFile(source.file);
    if (source.kind === 'webhook') {
      const { url, secret } = source;
      if (secret === undefined) {
        throw new RepriceError('cannot_start', '--webhook needs --webhook-secret, the same for every worker');
      }
      return webhookProjection({ url, secret }, clock);
    }
    const module: ServerProjection = await import(`../src/backends/cluster/projections/${source.kind}.js`);
    return module.createProjection(source.config, log);
  };
  const projection = await open();
  if (taken.includes(projection.name)) {
    throw new RepriceError('cannot_start', `Two projections are named "${projection.name}"`);
  }
  return projection;
}

/** Runs projections on this thread. None starts unless all can be loaded. */
export async function startProjections(
  engine: Engine,
  sources: readonly ProjectionSource[],
): Promise<Subscription> {
  const projections: VersionedProjection[] = [];
  for (const source of sources) {
    const taken = projections.map(({ name }) => name);
    projections.push(await openProjection(engine, source, taken));
  }
  return together(await Promise.all(projections.map((projection) => startProjection(engine, projection))));
}
