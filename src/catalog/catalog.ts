import type { Store } from '../ports.js';
import { Channels } from './channels.js';
import { INLINE } from './head.js';
import { SEGMENTS, type SegmentName } from './segments.js';
import { blockKey, StoredBlock } from './stored-block.js';
import { Terms } from './terms.js';
import type { BlockRef } from './types.js';
import { VBUCKETS } from './vbucket.js';

/** The segments to fetch, the same for every block or chosen from its head. */
export type SegmentChoice = readonly SegmentName[] | ((block: StoredBlock) => readonly SegmentName[]);

/** About how many prices a scan holds in memory at once. */
const SLOTS_PER_GROUP = 200_000;
const FIRST_GROUP = 16;
const LARGEST_GROUP = 1024;
/** No block is stored under it. */
const UNREGISTERED = -1;

export function blocksOfChannels(channels: readonly string[]): BlockRef[] {
  return channels.flatMap((channel) =>
    Array.from({ length: VBUCKETS }, (_, vBucket) => ({ channel, vBucket })),
  );
}

/** Reads blocks. Every block that it hands out has its terms in `terms`. */
export class Catalog {
  readonly channels: Channels;
  readonly terms: Terms;
  readonly #store: Store;

  constructor(store: Store, channels: Channels = new Channels(store), terms: Terms = new Terms(store)) {
    this.#store = store;
    this.channels = channels;
    this.terms = terms;
  }

  /** One block for each reference, in order. */
  async load(refs: readonly BlockRef[], choice: SegmentChoice): Promise<StoredBlock[]> {
    const blocks = await this.#loadHeads(refs);
    let incomplete = await this.#fetchSegments(blocks, choice);
    // A segment vanishes when a writer replaces it. Under a head that has not moved, it is lost.
    while (incomplete.length > 0) {
      const reread = await this.#loadHeads(incomplete.map((position) => blocks[position]));
      const moved = incomplete.filter((position, i) => {
        if (reread[i].cas === blocks[position].cas) return false;
        blocks[position] = reread[i];
        return true;
      });
      const again = await this.#fetchSegments(
        moved.map((position) => blocks[position]),
        choice,
      );
      incomplete = again.map((i) => moved[i]);
    }
    await this.terms.load(
      blocks.reduce((size, block) => Math.max(size, block.readable ? block.info.terms : 0), 0),
    );
    return blocks;
  }

  /** Like `load`, in groups of bounded size. */
  async *scan(refs: readonly BlockRef[], choice: SegmentChoice): AsyncGenerator<StoredBlock[]> {
    for (let next = 0, size = FIRST_GROUP; next < refs.length; ) {
      const group = await this.load(refs.slice(next, next + size), choice);
      next += size;
      const slots = group.reduce((sum, block) => sum + (block.readable ? block.info.slots : 0), 0);
      const fitting = Math.ceil((size * SLOTS_PER_GROUP) / (slots + 1));
      size = Math.min(fitting, size * 8, LARGEST_GROUP);
      yield group;
    }
  }

  async #loadHeads(refs: readonly BlockRef[]): Promise<StoredBlock[]> {
    await this.channels.learn(refs.map((ref) => ref.channel));
    const keys = refs.map((ref) =>
      blockKey(this.channels.numberOf(ref.channel) ?? UNREGISTERED, ref.vBucket),
    );
    const heads = await this.#store.get(keys);
    return refs.map((ref, i) => new StoredBlock(ref, keys[i], heads[i]));
  }

  /** Returns the positions of the blocks that lack one. */
  async #fetchSegments(blocks: readonly StoredBlock[], choice: SegmentChoice): Promise<number[]> {
    const wanted: { position: number; name: SegmentName; key: string }[] = [];
    blocks.forEach((block, position) => {
      if (block.cas === null || !block.readable) return;
      for (const name of typeof choice === 'function' ? choice(block) : choice) {
        const id = block.info.segments[SEGMENTS.indexOf(name)];
        if (id !== INLINE) wanted.push({ position, name, key: block.segmentKey(id) });
      }
    });
    if (wanted.length === 0) return [];
    const found = await this.#store.get(wanted.map(({ key }) => key));
    const incomplete = new Set<number>();
    wanted.forEach(({ position, name }, i) => {
      blocks[position].fetched[name] = found[i]?.value;
      if (!found[i]) incomplete.add(position);
    });
    return [...incomplete];
  }
}
