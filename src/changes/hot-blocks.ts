import { LRUCache } from 'lru-cache';
import { Catalog } from '../catalog/catalog.js';
import type { Engine } from '../engine.js';
import type { Store, StoredDocument } from '../ports.js';

const CACHE_BYTES = 32 * 1024 * 1024;
const SEGMENT_KEY = /^block\/\d+\/\d+\/./;
/** What an entry costs beside its bytes. */
const ENTRY_BYTES = 300;

/**
 * The same engine, with the segments of recently changed blocks kept in memory. Segments never change, so
 * the cache cannot be stale; heads are always read from the store.
 */
export function withHotBlocks(engine: Engine, maxSize: number = CACHE_BYTES): Engine {
  const cache = new LRUCache<string, StoredDocument>({
    maxSize,
    sizeCalculation: ({ value }) => value.length + ENTRY_BYTES,
  });
  const store: Store = {
    async get(keys) {
      const found = keys.map((key) => cache.get(key));
      const missing = keys.filter((_, i) => !found[i]);
      const fetched = missing.length > 0 ? await engine.store.get(missing) : [];
      missing.forEach((key, i) => {
        if (fetched[i] && SEGMENT_KEY.test(key)) cache.set(key, fetched[i]);
      });
      let next = 0;
      return found.map((document) => document ?? fetched[next++]);
    },
    async write(writes) {
      const versions = await engine.store.write(writes);
      writes.forEach(({ attach = [], detach = [] }, i) => {
        const cas = versions[i];
        if (cas === undefined) return;
        for (const key of detach) cache.delete(key);
        // Nothing swaps a segment, so its version is never looked at.
        for (const { key, value } of attach) cache.set(key, { value, cas });
      });
      return versions;
    },
    remove: (keys) => engine.store.remove(keys),
    nextWrite: () => engine.store.nextWrite(),
  };
  return { ...engine, store, catalog: new Catalog(store, engine.catalog.channels, engine.catalog.terms) };
}
