/** Results in order, with at most `limit` calls under way. After a failure no further call starts. */
export async function mapConcurrently<Item, Result>(
  items: readonly Item[],
  limit: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results = new Array<Result>(items.length);
  let next = 0;
  const workThrough = async (): Promise<void> => {
    try {
      while (next < items.length) {
        const position = next++;
        results[position] = await work(items[position]);
      }
    } catch (error) {
      next = items.length;
      throw error;
    }
  };
  await Promise.all(Array.from({ length: Math.min(limit, items.length) }, workThrough));
  return results;
}

/** Consecutive runs that weigh at most `limit`. An item that weighs more is a run by itself. */
export function* runsOf<Item>(
  items: Iterable<Item>,
  limit: number,
  weigh: (item: Item) => number,
): Generator<Item[]> {
  let run: Item[] = [];
  let total = 0;
  for (const item of items) {
    const weight = weigh(item);
    if (run.length > 0 && total + weight > limit) {
      yield run;
      run = [];
      total = 0;
    }
    run.push(item);
    total += weight;
  }
  if (run.length > 0) yield run;
}
