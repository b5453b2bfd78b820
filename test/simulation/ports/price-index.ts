import { SCOPE_KEYS, type ScopeKey } from '../../../schemas/scope.js';
import type { RebuildableIndex } from '../../../src/catalog/rebuildable-index.js';
import type { BlockRef, IndexUpdate, Selector } from '../../../src/catalog/types.js';
import { VBUCKETS } from '../../../src/catalog/vbucket.js';
import { RepriceError } from '../../../src/errors.js';
import type { Counts, Page } from '../../../src/ports.js';
import { DIRECT, type Link } from '../process.js';
import type { World } from '../world.js';

interface Entry extends BlockRef {
  id: string;
  seq: number;
  removed: boolean;
  values: Record<ScopeKey, string[]>;
}

class Generation {
  readonly latest = new Map<string, Entry>();
  visible: Entry[] = [];

  constructor(
    readonly name: string,
    public complete: boolean,
  ) {}

  put(entries: readonly Entry[]): void {
    for (const entry of entries) {
      if (entry.seq > (this.latest.get(entry.id)?.seq ?? -1)) this.latest.set(entry.id, entry);
    }
  }

  refresh(): void {
    this.visible = [...this.latest.values()];
  }
}

/** As on Elasticsearch: an entry for each price, which stays unseen until a refresh. */
export class IndexServer {
  #generation: Generation | undefined = new Generation('index-0', true);
  #generations = 1;

  constructor(private readonly world: World) {}

  /** As when someone deletes it. */
  lose(): void {
    this.#generation = undefined;
  }

  connect(link: Link): RebuildableIndex {
    const perform = <Result>(text: string, writes: boolean, apply: () => Result) =>
      link.perform({ service: 'index', writes, describe: () => `index ${text}`, apply });
    // The observer sees all that was put, so that its looking does nobody's refresh for them.
    const observes = link === DIRECT;
    const selected = (selectors: readonly Selector[]): Entry[] => {
      const { latest, visible } = this.#open(true);
      return (observes ? [...latest.values()] : visible).filter((entry) => isSelected(entry, selectors));
    };
    return {
      put: async (updates) => {
        const puts = updates.map((update) => {
          const entries = entriesOf(update);
          return perform(`put ${update.channel}/${update.vBucket} seq ${update.seq}`, true, () => {
            this.#open().put(entries);
            if (this.world.random.chance(0.1)) this.#open().refresh();
          });
        });
        await Promise.all(puts);
      },
      refresh: () => perform('refresh', false, () => (observes ? undefined : this.#open().refresh())),
      count: (selectors) => perform('count', false, () => countsOf(selected(selectors))),
      findBlocks: (selectors, pages) => perform('find', false, () => blocksOf(selected(selectors), pages)),
      differences: (updates) => {
        const blocks = updates.map(entriesOf);
        return perform('differences', false, () => {
          const held = new Map(this.#open(true).visible.map((entry) => [entry.id, entry]));
          const content = (entry?: Entry) => JSON.stringify(entry?.removed === false ? entry.values : null);
          return blocks.map((own) => own.filter((one) => content(one) !== content(held.get(one.id))).length);
        });
      },
      generation: () =>
        perform('generation', false, () => {
          const current = this.#generation;
          return current && { name: current.name, complete: current.complete };
        }),
      replace: async (name) => {
        await perform(`drop ${name}`, true, () => this.#generation?.name === name && this.lose());
        await perform('create', true, () => {
          this.#generation ??= new Generation(`index-${this.#generations++}`, false);
        });
      },
      markComplete: (name) =>
        perform(`complete ${name}`, true, () => {
          if (this.#generation?.name !== name) throw new RepriceError('conflict', `${name} was dropped`);
          this.#generation.refresh();
          this.#generation.complete = true;
        }),
    };
  }

  #open(forQueries = false): Generation {
    if (this.#generation && (this.#generation.complete || !forQueries)) return this.#generation;
    throw new RepriceError('unavailable', 'The index is missing or incomplete');
  }
}

function entriesOf(update: IndexUpdate): Entry[] {
  const { channel, vBucket, seq } = update;
  return update.entries().map(({ sku, removed, brand, categories, tags }) => ({
    id: `${channel}::${sku}`,
    channel,
    vBucket,
    seq,
    removed,
    values: { channel: [channel], sku: [sku], brand: brand ? [brand] : [], category: categories, tag: tags },
  }));
}

function isSelected({ removed, values }: Entry, selectors: readonly Selector[]): boolean {
  const has = (key: ScopeKey, wanted?: string[]) => wanted && values[key].some((own) => wanted.includes(own));
  const matches = (selector: Selector) =>
    SCOPE_KEYS.every((key) => has(key, selector[key]) !== false && !has(key, selector.except?.[key]));
  return !removed && selectors.some(matches);
}

function countsOf(entries: readonly Entry[]): Counts {
  const counts: Counts = { byVBucket: new Array(VBUCKETS).fill(0), byChannel: new Map() };
  for (const { channel, vBucket } of entries) {
    counts.byVBucket[vBucket]++;
    counts.byChannel.set(channel, (counts.byChannel.get(channel) ?? 0) + 1);
  }
  return counts;
}

function blocksOf(entries: readonly Entry[], pages: readonly Page[]): BlockRef[] {
  const blocks = new Map(
    entries.map(({ channel, vBucket }) => [`${vBucket} ${channel}`, { channel, vBucket }]),
  );
  return [...blocks.values()].filter(({ channel, vBucket }) =>
    pages.some((page) => page.vBucket === vBucket && page.channels.includes(channel)),
  );
}
