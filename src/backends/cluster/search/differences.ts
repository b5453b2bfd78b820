import type { IndexUpdate } from '../../../catalog/types.js';
import { slices, sum } from '../../../collections.js';
import { type Aggregate, bucketsOf, byChannel, byVBucket } from './aggregations.js';
import { documentsOf } from './documents.js';
import { allOf } from './queries.js';

export type ReadDigests = (ids: string[]) => Promise<(number | undefined)[]>;

/** Their vBuckets in all of their channels still fit in one reply. */
const BLOCKS_PER_QUERY = 150;
const IDS_PER_READ = 5000;

/** Compares each block's count and sum of digests, and reads single documents only where those differ. */
export async function countDifferences(
  aggregate: Aggregate,
  readDigests: ReadDigests,
  updates: readonly IndexUpdate[],
): Promise<number[]> {
  const differences: number[] = [];
  for (const slice of slices(updates, BLOCKS_PER_QUERY)) {
    const { vBuckets } = await aggregate(
      allOf([
        { terms: { vBucket: slice.map(({ vBucket }) => String(vBucket)) } },
        { terms: { channel: slice.map(({ channel }) => channel) } },
      ]),
      byVBucket(byChannel({ digests: { sum: { field: 'digest' } } })),
    );
    for (const update of slice) {
      const inVBucket = bucketsOf(vBuckets).find(({ key }) => Number(key) === update.vBucket);
      const held = inVBucket && bucketsOf(inVBucket.channels).find(({ key }) => key === update.channel);
      differences.push(
        await differencesOf(update, held?.doc_count ?? 0, held?.digests?.value ?? 0, readDigests),
      );
    }
  }
  return differences;
}

async function differencesOf(
  update: IndexUpdate,
  heldCount: number,
  heldSum: number,
  readDigests: ReadDigests,
): Promise<number> {
  const expected = [...documentsOf(update)];
  const digests = expected.flatMap(({ fields }) => fields.digest ?? []);
  if (digests.length === heldCount && sum(digests) === heldSum) return 0;
  let wrong = 0;
  let surplus = heldCount;
  for (const slice of slices(expected, IDS_PER_READ)) {
    const held = await readDigests(slice.map(({ id }) => id));
    wrong += slice.filter(({ fields }, position) => fields.digest !== held[position]).length;
    surplus -= held.filter((digest) => digest !== undefined).length;
  }
  return wrong + Math.max(0, surplus);
}
