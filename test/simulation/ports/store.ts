import type { Cas, Store, StoredDocument, Write } from '../../../src/ports.js';
import type { Link } from '../process.js';
import type { World } from '../world.js';

const LONGEST_POLL = 1000;
/** Gathers writes, so that pollers do not take most of a run. */
const WAKE_DELAY = 25;

/** As on Couchbase, nothing is atomic beyond one document: not a batch, nor a write with its segments. */
export class StoreServer {
  readonly documents = new Map<string, StoredDocument & { expiresAt: number }>();
  /** Keys that read with a byte flipped. */
  readonly damaged = new Set<string>();
  onWrite: (key: string, value: Buffer) => void = () => undefined;
  readonly #pollers = new Set<() => void>();
  #version = 0;

  constructor(private readonly world: World) {}

  connect(link: Link): Store {
    const perform = <Result>(verb: string, keys: readonly string[], apply: () => Result) =>
      link.perform({
        service: 'store',
        writes: verb !== 'get',
        describe: () => `${verb} ${keys.slice(0, 8).join(' ')}`,
        apply,
      });
    const get = (keys: readonly string[]) => perform('get', keys, () => keys.map((key) => this.#read(key)));
    const remove = async (keys: readonly string[]): Promise<void> => {
      if (keys.length > 0) await perform('remove', keys, () => keys.map((key) => this.documents.delete(key)));
    };
    const write = async ({ attach = [], detach = [], ...own }: Write): Promise<Cas | undefined> => {
      const attached = attach.map(({ key }) => key);
      if (attach.length > 0) await perform('attach', attached, () => attach.map((one) => this.#put(one)));
      const cas = await perform('swap', [own.key], () => this.#swap(own));
      await remove(cas === undefined ? attached : detach).catch(() => undefined);
      return cas;
    };
    return {
      get: async (keys) => {
        if (keys.length < 2 || !this.world.random.chance(0.2)) return get(keys);
        const cut = this.world.random.between(1, keys.length - 1);
        return (await Promise.all([get(keys.slice(0, cut)), get(keys.slice(cut))])).flat();
      },
      write: (writes) => Promise.all(writes.map(write)),
      remove,
      nextWrite: () =>
        new Promise((resolve) => {
          const wake = (): void => link.after(WAKE_DELAY, resolve);
          this.#pollers.add(wake);
          link.after(LONGEST_POLL, () => this.#pollers.delete(wake) && resolve());
        }),
    };
  }

  #find(key: string): StoredDocument | undefined {
    const found = this.documents.get(key);
    return found && found.expiresAt > this.world.scheduler.now ? found : undefined;
  }

  #read(key: string): StoredDocument | undefined {
    const found = this.#find(key);
    if (!found) return undefined;
    const value = Buffer.from(found.value);
    if (this.damaged.has(key)) value[value.length >> 1] ^= 1;
    return { value, cas: found.cas };
  }

  #swap(write: Write): Cas | undefined {
    return (this.#find(write.key)?.cas ?? null) === write.cas ? this.#put(write) : undefined;
  }

  #put({ key, value, ttlSeconds = Number.POSITIVE_INFINITY }: Omit<Write, 'cas'>): Cas {
    const cas = `${++this.#version}`;
    const expiresAt = this.world.scheduler.now + ttlSeconds * 1000;
    this.documents.set(key, { value: Buffer.from(value), cas, expiresAt });
    this.onWrite(key, value);
    for (const wake of this.#pollers) wake();
    this.#pollers.clear();
    return cas;
  }
}
