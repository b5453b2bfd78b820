import { vBucketOf } from '../../src/catalog/vbucket.js';
import type { Engine } from '../../src/engine.js';

/** Flips a bit of a stored document. Returns a function that mends it. */
export async function damageDocument(engine: Engine, key: string) {
  const flip = async () => {
    const [stored] = await engine.store.get([key]);
    if (!stored) throw new Error(`${key} is not stored`);
    const value = Buffer.from(stored.value);
    value[value.length >> 1] ^= 4;
    await engine.store.write([{ key, value, cas: stored.cas }]);
  };
  await flip();
  return flip;
}

export async function damageBlockOf(engine: Engine, sku: string, channel = 'web') {
  const [block] = await engine.catalog.load([{ channel, vBucket: vBucketOf(channel, sku) }], []);
  return damageDocument(engine, block.key);
}

/** SKUs that all lie in one block. */
export function skusInOneBlock(count: number, channel = 'web', vBucket = 7) {
  const skus: string[] = [];
  for (let i = 0; skus.length < count; i++) if (vBucketOf(channel, `K${i}`) === vBucket) skus.push(`K${i}`);
  return skus;
}
