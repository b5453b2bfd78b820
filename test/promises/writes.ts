import { groupBy } from '../../src/collections.js';
import { type ChangeCall, type History, type Key, nameOf, type Read, type Row } from './history.js';

export const NEVER: number = Number.POSITIVE_INFINITY;

/** One row that may have been applied. */
export interface Write {
  row: Row;
  startedAt: number;
  /** When it had certainly been applied or overtaken, if ever. */
  acknowledgedAt: number;
}

export interface PriceStory {
  name: string;
  writes: Write[];
  /** In the order in which they started. */
  reads: Read[];
}

/** A history, price by price. A settlement reads every price, and a full sync removes those it does not name. */
export function storiesOf(history: History): PriceStory[] {
  const { changes, settlements } = history;
  const keys = new Map<string, Key>();
  for (const list of [...changes.map(({ rows }) => rows), ...settlements.map(({ prices }) => prices)]) {
    for (const { channel, sku } of list) keys.set(nameOf({ channel, sku }), { channel, sku });
  }
  const writes = changes.flatMap((call) => writesOf(call, history, keys));
  const settledReads = settlements.flatMap(({ startedAt, endedAt, prices }) => {
    const found = new Map(prices.map((price) => [nameOf(price), price]));
    return [...keys].map(([name, key]): Read => ({ ...key, startedAt, endedAt, price: found.get(name) }));
  });
  const reads = [...history.reads, ...settledReads].sort((a, b) => a.startedAt - b.startedAt);
  const writesByName = groupBy(writes, ({ row }) => nameOf(row));
  return [...groupBy(reads, nameOf)].map(([name, own]) => ({
    name,
    reads: own,
    writes: writesByName.get(name) ?? [],
  }));
}

function writesOf(call: ChangeCall, { settlements }: History, keys: Map<string, Key>): Write[] {
  const { outcome, route, startedAt, endedAt, badRows, replaces } = call;
  if (outcome === 'refused') return [];
  const nextSettlement = () => settlements.find((settlement) => settlement.startedAt > endedAt);
  const appliedAt = route === 'request' ? endedAt : (nextSettlement()?.startedAt ?? NEVER) - 0.5;
  const acknowledgedAt = outcome === 'acknowledged' ? appliedAt : NEVER;
  // Rows apply in order, so only a price's last row can ever be read.
  const rows = new Map(call.rows.filter((_, i) => !badRows.includes(i + 1)).map((row) => [nameOf(row), row]));
  if (replaces !== undefined) {
    const named = new Set(call.rows.map(nameOf));
    for (const [name, key] of keys) {
      if (key.channel === replaces && !named.has(name)) rows.set(name, { ...key, deleted: true });
    }
  }
  return [...rows.values()].map((row) => ({ row, startedAt, acknowledgedAt }));
}
