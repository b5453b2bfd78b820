import type { List, ListQuery } from '../schemas/api.js';
import { RepriceError } from '../src/errors.js';

const DEFAULT_LIMIT = 100;

/** One page of a list. The cursor names the first item of the next. */
export async function pageOf<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  { limit = DEFAULT_LIMIT }: ListQuery,
  cursorOf: (item: Item) => string | number,
  keep: (item: Item) => boolean = () => true,
): Promise<List<Item>> {
  const page: Item[] = [];
  for await (const item of items) {
    if (!keep(item)) continue;
    if (page.length === limit) return { items: page, next: String(cursorOf(item)) };
    page.push(item);
  }
  return { items: page, next: null };
}

export function invalidCursor(): RepriceError {
  return new RepriceError('invalid_request', 'The query option "cursor" is not the `next` of this list');
}

export function numericCursor({ cursor }: ListQuery, start: number): number {
  if (cursor === undefined) return start;
  if (!/^\d{1,15}$/.test(cursor)) throw invalidCursor();
  return Number(cursor);
}

/** For a short list that is sorted by name. It comes whole unless a limit is asked for. */
export function pageByName<Item extends { name: string }>(
  items: readonly Item[],
  { limit = items.length, cursor = '' }: ListQuery,
): Promise<List<Item>> {
  return pageOf(
    items,
    { limit },
    ({ name }) => name,
    ({ name }) => name >= cursor,
  );
}
