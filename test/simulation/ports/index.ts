import type { RebuildableIndex } from '../../../src/catalog/rebuildable-index.js';
import type { Backend } from '../../../src/ports.js';
import type { Link } from '../process.js';
import type { World } from '../world.js';

export type SimulatedBackend = Omit<Backend, 'close'> & { index: RebuildableIndex };

export function connect({ store, index, broker }: World, link: Link): SimulatedBackend {
  return { store: store.connect(link), index: index.connect(link), bus: broker.connect(link) };
}
