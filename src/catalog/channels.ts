import type { ChannelList } from '../../schemas/catalog.js';
import { LIMITS } from '../limits.js';
import type { Store } from '../ports.js';
import { readDocument, updateDocument } from '../storage/documents.js';

export const CHANNELS_KEY: string = 'channels';

/** A channel is registered before its first block is written, so channels × vBuckets lists every block. */
export class Channels {
  readonly #store: Store;
  readonly #numbers: Map<string, number> = new Map();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Every channel, freshly read, in sorted order. */
  async list(): Promise<string[]> {
    this.#remember(await readDocument<ChannelList>(this.#store, CHANNELS_KEY));
    return [...this.#numbers.keys()].sort();
  }

  /** Makes `numberOf` current for these channels. */
  async learn(names: Iterable<string>): Promise<void> {
    if (this.#unknown(names).length > 0) await this.list();
  }

  numberOf(name: string): number | undefined {
    return this.#numbers.get(name);
  }

  /** Channels past the limit stay unregistered. */
  async register(names: Iterable<string>): Promise<void> {
    const unknown = this.#unknown(names);
    if (unknown.length === 0) return;
    const list = await updateDocument<ChannelList>(this.#store, CHANNELS_KEY, (stored = { names: [] }) => {
      const all = [...new Set([...stored.names, ...unknown])].slice(0, LIMITS.channels);
      return all.length > stored.names.length ? { names: all } : undefined;
    });
    this.#remember(list);
  }

  #unknown(names: Iterable<string>): string[] {
    return [...names].filter((name) => !this.#numbers.has(name));
  }

  #remember(list: ChannelList | undefined): void {
    list?.names.forEach((name, number) => {
      this.#numbers.set(name, number);
    });
  }
}
