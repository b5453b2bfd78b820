import type { estypes } from '@elastic/elasticsearch';
import type { BlockRef, Selector } from '../../../catalog/types.js';
import { VBUCKETS } from '../../../catalog/vbucket.js';
import { slices } from '../../../collections.js';
import { LIMITS } from '../../../limits.js';
import type { Counts, Page } from '../../../ports.js';
import { allOf, type Query, selectionOf } from './queries.js';

export type Aggregations = Record<string, estypes.AggregationsAggregationContainer>;

interface Terms {
  sum_other_doc_count: number;
  buckets: (Aggregates & {
    key: string;
    doc_count: number;
    prices?: { value: number };
    digests?: { value: number };
  })[];
}

export interface Aggregates {
  vBuckets?: Terms;
  channels?: Terms;
  remaining?: Aggregates;
}

export type Aggregate = (query: Query, aggregations: Aggregations) => Promise<Aggregates>;

/** Well under the 65,535 that the servers allow in one reply. */
const BUCKETS_PER_REPLY = 30_000;

export function byVBucket(aggs?: Aggregations): Aggregations {
  return { vBuckets: { terms: { field: 'vBucket', size: VBUCKETS }, aggs } };
}

export function byChannel(aggs?: Aggregations): Aggregations {
  return { channels: { terms: { field: 'channel', size: LIMITS.channels }, aggs } };
}

export function bucketsOf(terms: Terms | undefined): Terms['buckets'] {
  if (terms?.sum_other_doc_count !== 0) throw new Error('The index answered with only some of its buckets.');
  return terms.buckets;
}

export async function countPrices(aggregate: Aggregate, selectors: readonly Selector[]): Promise<Counts> {
  const { kind, queries } = selectionOf(selectors);
  const sum = kind === 'block' ? { prices: { sum: { field: 'prices' } } } : undefined;
  const counts: Counts = { byVBucket: new Array(VBUCKETS).fill(0), byChannel: new Map() };
  for (const [position, query] of queries.entries()) {
    // Leaves out what earlier queries counted. As aggregations, they add no clauses to this one.
    const aggregations = queries
      .slice(0, position)
      .reduce<Aggregations>(
        (aggs, earlier) => ({ remaining: { filter: { bool: { must_not: earlier } }, aggs } }),
        {
          ...byVBucket(sum),
          ...byChannel(sum),
        },
      );
    let found = await aggregate(query, aggregations);
    while (found.remaining) found = found.remaining;
    for (const { key, prices, doc_count } of bucketsOf(found.vBuckets)) {
      counts.byVBucket[Number(key)] += prices?.value ?? doc_count;
    }
    for (const { key, prices, doc_count } of bucketsOf(found.channels)) {
      counts.byChannel.set(key, (counts.byChannel.get(key) ?? 0) + (prices?.value ?? doc_count));
    }
  }
  return counts;
}

/** Asks for the pages' vBuckets in all of their channels, which takes two clauses, and keeps the blocks wanted. */
export async function findBlocks(
  aggregate: Aggregate,
  selectors: readonly Selector[],
  pages: readonly Page[],
): Promise<BlockRef[]> {
  const wanted = new Map<string, Set<string>>();
  const channels = new Set<string>();
  for (const page of pages) {
    const vBucket = String(page.vBucket);
    wanted.set(vBucket, new Set([...(wanted.get(vBucket) ?? []), ...page.channels]));
    for (const channel of page.channels) channels.add(channel);
  }
  const blocks: BlockRef[] = [];
  for (const query of selectionOf(selectors).queries) {
    for (const vBucket of slices([...wanted.keys()], Math.ceil(BUCKETS_PER_REPLY / (1 + channels.size)))) {
      const inPages = allOf([{ terms: { vBucket } }, { terms: { channel: [...channels] } }, query]);
      for (const bucket of bucketsOf((await aggregate(inPages, byVBucket(byChannel()))).vBuckets)) {
        for (const { key: channel } of bucketsOf(bucket.channels)) {
          if (wanted.get(bucket.key)?.delete(channel)) blocks.push({ channel, vBucket: Number(bucket.key) });
        }
      }
    }
  }
  return blocks;
}
