import type { AttributeColumns, TermLists } from '../../pricing/columns.js';
import { grown } from '../../pricing/scopes/folded-terms.js';
import type { TermKey } from '../../pricing/scopes/scope-test.js';
import { Scratch } from '../../storage/allocator.js';
import { BinaryReader, encodeBinary } from '../../storage/binary.js';

const KEYS: readonly TermKey[] = ['brand', 'category', 'tag'];

/** What a search asks of a block's term counts. */
export interface TermQuery {
  /** By term id, 1 for those of which a selected price carries at least one. */
  isWanted: Uint8Array;
  /** Given where carrying one under this key is also enough. */
  soleKey: TermKey | undefined;
}

/** For each key: how many distinct terms the block has, and whether some price has several. */
type Sections = [distinct: number, overlaps: boolean][];

const memory = new Scratch();
/** By term id. All zeros between calls. */
let tally: Int32Array = new Int32Array(1);

function countTerms(ids: Int32Array): { terms: Int32Array; counts: Int32Array } {
  const terms = memory.ints(ids.length);
  let distinct = 0;
  for (let at = 0; at < ids.length; at++) {
    if (ids[at] >= tally.length) tally = grown(tally, ids[at] + 1);
    if (tally[ids[at]]++ === 0) terms[distinct++] = ids[at];
  }
  const counts = memory.ints(distinct);
  for (let at = 0; at < distinct; at++) {
    counts[at] = tally[terms[at]];
    tally[terms[at]] = 0;
  }
  return { terms: terms.subarray(0, distinct), counts };
}

function overlaps({ starts }: TermLists): boolean {
  for (let slot = 1; slot < starts.length; slot++) if (starts[slot] - starts[slot - 1] > 1) return true;
  return false;
}

/** How many of a block's prices have each brand, category and tag. Removed prices have none. */
export function termCountsOf({ brand, categories, tags }: AttributeColumns): Buffer {
  memory.reset();
  const counted = [brand, categories.ids, tags.ids].map(countTerms);
  const overlapping = [false, overlaps(categories), overlaps(tags)];
  return encodeBinary((writer) => {
    writer.json(counted.map(({ terms }, key) => [terms.length, overlapping[key]]) satisfies Sections);
    for (const { terms, counts } of counted) {
      writer.column(terms);
      writer.column(counts);
    }
  });
}

/** How many prices the query selects, or undefined where only the block itself can tell. */
export function countSelected(stored: Buffer, { isWanted, soleKey }: TermQuery): number | undefined {
  memory.reset();
  const reader = BinaryReader.open("A block's term counts", stored);
  for (const [key, [distinct, mayOverlap]] of reader.json<Sections>().entries()) {
    const terms = reader.column(memory.ints(distinct));
    const counts = reader.column(memory.ints(distinct));
    if (soleKey !== undefined && soleKey !== KEYS[key]) continue;
    let found = 0;
    let prices = 0;
    for (let at = 0; at < distinct; at++) {
      if (isWanted[terms[at]] !== 1) continue;
      found++;
      prices += counts[at];
    }
    if (soleKey !== undefined) return found > 1 && mayOverlap ? undefined : prices;
    if (found > 0) return undefined;
  }
  return 0;
}
