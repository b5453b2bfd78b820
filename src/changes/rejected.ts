import type { RejectedChange, RejectedDirectory, RejectedPage } from '../../schemas/changes.js';
import type { Engine } from '../engine.js';
import { readDocument, updateDocument } from '../storage/documents.js';

const DIRECTORY_KEY = 'rejected';
const PAGE_SIZE = 500;
/** Pages are reused in turn, so the newest 100,000 rejections are kept. */
const PAGES = 200;

export type Rejection = Omit<RejectedChange, 'id' | 'at'>;

function pageKey(page: number): string {
  return `rejected/${page % PAGES}`;
}

/** Undefined if the document has been taken over by a later page. */
function itemsOfPage(page: number, stored: RejectedPage | undefined): RejectedChange[] | undefined {
  const storedPage = stored ? Math.floor(stored.items[0].id / PAGE_SIZE) : -1;
  if (storedPage > page) return undefined;
  return stored && storedPage === page ? stored.items : [];
}

async function lastPage(engine: Engine): Promise<number> {
  return (await readDocument<RejectedDirectory>(engine.store, DIRECTORY_KEY))?.page ?? 0;
}

/** Adds to the list of rejected changes. A redelivery adds nothing that is still on the newest page. */
export async function recordRejected(engine: Engine, rejections: readonly Rejection[]): Promise<void> {
  const at = new Date(engine.clock.now()).toISOString();
  const identity = ({ source, row }: Rejection): string => `${source}#${row}`;
  let waiting = rejections;
  while (waiting.length > 0) {
    const page = await lastPage(engine);
    let left = waiting;
    await updateDocument<RejectedPage>(engine.store, pageKey(page), (stored) => {
      const items = itemsOfPage(page, stored);
      left = waiting;
      if (!items) return undefined;
      const listed = new Set(items.map(identity));
      const fresh = waiting.filter((rejection) => !listed.has(identity(rejection)));
      const added = fresh
        .slice(0, PAGE_SIZE - items.length)
        .map((rejection, i) => ({ id: page * PAGE_SIZE + items.length + i, at, ...rejection }));
      left = fresh.slice(added.length);
      return added.length > 0 ? { items: [...items, ...added] } : undefined;
    });
    waiting = left;
    if (waiting.length === 0) return;
    await updateDocument<RejectedDirectory>(engine.store, DIRECTORY_KEY, (directory) =>
      (directory?.page ?? 0) > page ? undefined : { page: page + 1 },
    );
  }
}

/** Newest first, from the id `from` down. */
export async function* rejectedChanges(engine: Engine, from: number): AsyncGenerator<RejectedChange> {
  for (let page = Math.min(await lastPage(engine), Math.floor(from / PAGE_SIZE)); page >= 0; page--) {
    const items = itemsOfPage(page, await readDocument<RejectedPage>(engine.store, pageKey(page)));
    if (!items) return;
    yield* items.filter(({ id }) => id <= from).reverse();
  }
}
