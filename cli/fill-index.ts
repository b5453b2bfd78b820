import type { RebuildOptions, Rebuilt } from '../src/catalog/rebuild-index.js';
import type { RebuildableIndex } from '../src/catalog/rebuildable-index.js';
import { VBUCKETS } from '../src/catalog/vbucket.js';
import type { Engine } from '../src/engine.js';
import { withProgress } from './progress.js';

/** Rebuilds the index under a progress bar. */
export async function fillIndex(
  engine: Engine,
  index: RebuildableIndex,
  options: RebuildOptions,
): Promise<Rebuilt> {
  const { rebuildIndex } = await import('../src/catalog/rebuild-index.js');
  return withProgress('Indexing', (progress) =>
    rebuildIndex(engine, index, {
      ...options,
      onProgress: (done) => progress.update(done / VBUCKETS, `${done} of ${VBUCKETS} vBuckets`),
    }),
  );
}

const OUTCOMES: Record<Rebuilt['outcome'], string> = {
  kept: 'was complete already',
  built: 'was built, and is complete',
  resumed: 'was finished from where an earlier run stopped',
};

export function describeRebuilt({ generation, outcome, skipped }: Rebuilt): string[] {
  return [`The index ${generation} ${OUTCOMES[outcome]}.`, ...skipped.map((reason) => `Left out: ${reason}`)];
}
