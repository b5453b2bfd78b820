import type { TermPage } from '../../schemas/catalog.js';
import { RepriceError } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Cas, Store } from '../ports.js';
import type { TermTable } from '../pricing/columns.js';
import { encodeDocument, readDocuments } from '../storage/documents.js';
import { damaged } from '../storage/format.js';
import { TextMap } from '../text-map.js';

const PAGE_SIZE = 1024;

function pageKey(page: number): string {
  return `terms/${page}`;
}

/** The documents of a table of this size. */
export function termPageKeys(size: number): string[] {
  return Array.from({ length: Math.ceil(size / PAGE_SIZE) }, (_, page) => pageKey(page));
}

/**
 * Numbers every brand, category path and tag, once for the whole catalogue. A block of 2,000 prices has
 * about 1,600 brands: as text, decoding and matching them would cost more than all the rest of a job.
 */
export class Terms implements TermTable {
  readonly #store: Store;
  /** Id 0 means "none", and is stored like any other. */
  readonly #texts: string[] = [''];
  /** Filled only in a process that takes changes in. */
  readonly #ids: TextMap<number> = new TextMap();
  #lastPageCas: Cas | null = null;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(store: Store) {
    this.#store = store;
  }

  get size(): number {
    return this.#texts.length;
  }

  text(id: number): string {
    return this.#texts[id];
  }

  /** Undefined for a term that this process has not passed to `add`. */
  idOf(text: string): number | undefined {
    return this.#ids.get(text);
  }

  /** Catches up with the store, unless the table has `size` entries already. */
  async load(size: number = Number.POSITIVE_INFINITY): Promise<void> {
    if (this.size >= size) return;
    await this.#inTurn(() => this.#catchUp());
    if (Number.isFinite(size) && this.size < size)
      throw damaged('The term table', 'its last terms are missing');
  }

  /** Gives each term an id, durably. */
  add(texts: ReadonlySet<string>): Promise<void> {
    return this.#inTurn(async () => {
      for (let missing = [...texts]; ; ) {
        await this.#catchUp();
        for (let id = this.#ids.size; id < this.size; id++) this.#ids.add(this.#texts[id], id);
        missing = missing.filter((text) => this.#ids.get(text) === undefined);
        if (missing.length === 0) return;
        if (this.size + missing.length > LIMITS.terms) {
          const limit = LIMITS.terms.toLocaleString('en');
          throw new RepriceError(
            'limit_exceeded',
            `A catalogue holds at most ${limit} distinct brands, categories and tags`,
          );
        }
        await this.#append(missing);
      }
    });
  }

  /** Fills the last page as far as it goes. If another writer got there first, nothing happens. */
  async #append(texts: string[]): Promise<void> {
    const page = Math.floor(this.size / PAGE_SIZE);
    const terms = this.#texts
      .slice(page * PAGE_SIZE)
      .concat(texts.slice(0, PAGE_SIZE))
      .slice(0, PAGE_SIZE);
    const value = encodeDocument({ terms } satisfies TermPage);
    await this.#store.write([{ key: pageKey(page), value, cas: this.#lastPageCas }]);
  }

  async #catchUp(): Promise<void> {
    for (let page = Math.floor(this.size / PAGE_SIZE); ; page++) {
      const [found] = await readDocuments<TermPage>(this.#store, [pageKey(page)]);
      this.#lastPageCas = found?.cas ?? null;
      if (!found) return;
      this.#texts.push(...found.content.terms.slice(this.size - page * PAGE_SIZE));
      if (found.content.terms.length < PAGE_SIZE) return;
    }
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => undefined);
    return result;
  }
}
