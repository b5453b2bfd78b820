import type { BlockRef, IndexUpdate, Selector } from './catalog/types.js';
import type { RepriceError } from './errors.js';

/*
 * What the engine needs from a back end. Nothing above these ports may assume a transaction across
 * documents or an index that is up to date.
 *
 * Any call may reject with an `unavailable` RepriceError. A write that does so may have been applied,
 * in part or whole, or may still be applied later.
 */

/** An opaque version of a document. It is only ever passed back or compared for equality. */
export type Cas = string;

export interface StoredDocument {
  value: Buffer;
  cas: Cas;
}

export interface Write {
  /** ASCII, at most 120 bytes. */
  key: string;
  /** JSON if it starts with `{`, otherwise binary. */
  value: Buffer;
  /** The version to replace, or null to insert where no document exists. */
  cas: Cas | null;
  /** The store may drop the document once this many seconds have passed. */
  ttlSeconds?: number;
  /** Immutable documents under fresh keys that `value` links. Durable before it, dropped if it loses. */
  attach?: { key: string; value: Buffer }[];
  /** Documents that only the replaced value linked. Removed after the write wins. */
  detach?: string[];
}

/** Documents by key, with compare-and-swap. There are no scans. */
export interface Store {
  /** One result for each key, in order. Always the latest acknowledged version. */
  get(keys: readonly string[]): Promise<(StoredDocument | undefined)[]>;
  /** For each write, in order: its new version once durable, or undefined if it lost the swap. */
  write(writes: readonly Write[]): Promise<(Cas | undefined)[]>;
  /** Absent keys are ignored. */
  remove(keys: readonly string[]): Promise<void>;
  /**
   * Paces polling: resolves once another write may have landed since this call, or after a short
   * while. Call it before the read whose result you wait to see change. Never rejects.
   */
  nextWrite(): Promise<void>;
  /** Why the workers' writes are failing right now, where the back end can tell. */
  writeFault?(): RepriceError | undefined;
}

export interface Counts {
  /** 1,024 entries. */
  byVBucket: number[];
  /** Channels without a match are absent. */
  byChannel: Map<string, number>;
}

/** One task's share of the catalogue. */
export interface Page {
  vBucket: number;
  channels: readonly string[];
}

/**
 * Counts and look-ups by scope. A price is selected if any of the selectors matches it. While the
 * index is missing or incomplete, `count` and `findBlocks` reject as `unavailable`: they never answer short.
 */
export interface PriceIndex {
  /** An entry is never replaced by one with a lower `seq`. It may stay unseen until `refresh`. */
  put(updates: readonly IndexUpdate[]): Promise<void>;
  /** Makes every acknowledged `put` visible. */
  refresh(): Promise<void>;
  count(selectors: readonly Selector[]): Promise<Counts>;
  /** The blocks within the pages that hold a selected price, each once, in any order. */
  findBlocks(selectors: readonly Selector[], pages: readonly Page[]): Promise<BlockRef[]>;
  /** For each update of a whole block, how many of its entries the index lacks or has otherwise. */
  differences(updates: readonly IndexUpdate[]): Promise<number[]>;
}

/**
 * - `revisions`: a revision was committed, for the price-setting listener.
 * - `tasks`: one event for each task.
 * - `submissions`: validated price changes from the API, keyed by their share of the vBuckets.
 * - `price-changes`: price changes that other systems write.
 * - `notices`: blocks that were written, for projections.
 * - `prices`: changed prices, written by the Kafka projection.
 * - `dead-letters`: events that could not be read.
 */
export const TOPICS = [
  'revisions',
  'tasks',
  'submissions',
  'price-changes',
  'notices',
  'prices',
  'dead-letters',
] as const;
export type Topic = (typeof TOPICS)[number];

export interface Message {
  /** Messages with one key stay in order. A number picks the partition, modulo their count; text is hashed. */
  key: number | string;
  /** JSON, under 900 KB. */
  value: string;
}

export interface Delivery {
  /** Names the topic's incarnation and the partition. Offsets only compare within one log. */
  log: string;
  offset: number;
  value: string;
}

export interface Consumer {
  topic: Topic;
  /** Each group gets every message, from the oldest kept; its members share the partitions. */
  group: string;
  maxBatch: number;
  /**
   * A batch may span logs, and is in order within each. It is acknowledged when the promise resolves.
   * After a rejection its messages come again, after a pause and before any later one of their logs.
   */
  handle(batch: readonly Delivery[]): Promise<void>;
}

export interface Subscription {
  /** Waits for the batch in hand, then leaves the group. */
  stop(): Promise<void>;
}

/** At-least-once events. */
export interface Bus {
  publish(topic: Topic, messages: readonly Message[]): Promise<void>;
  /** The subscription outlives outages. The group gets all that is published once this has resolved. */
  subscribe(consumer: Consumer): Promise<Subscription>;
  /** Messages that the group has yet to acknowledge. */
  lag(topic: Topic, group: string): Promise<number>;
}

export interface Backend {
  store: Store;
  index: PriceIndex;
  bus: Bus;
  close(): Promise<void>;
}
