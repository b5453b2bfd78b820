import type { Revision, RulebookSnapshot } from '../../schemas/revision.js';
import { RepriceError } from '../errors.js';
import type { Store } from '../ports.js';
import type { TermTable } from '../pricing/columns.js';
import { PRICING_VERSION } from '../pricing/pricer.js';
import { insertDocument, readDocument, readDocuments, updateDocument } from '../storage/documents.js';
import { EMPTY_RULEBOOK, Rulebook } from './rulebook.js';

const SNAPSHOT_KEY = 'rulebook';
const LARGEST_READ = 64;

export function revisionKey(number: number): string {
  return `revision/${number}`;
}

/** The stored revisions, and the rulebook that they add up to. */
export class Rulebooks {
  readonly #store: Store;
  readonly #terms: TermTable;
  #latest: Rulebook | undefined;

  constructor(store: Store, terms: TermTable) {
    this.#store = store;
    this.#terms = terms;
  }

  /** Reads on until a revision is absent, so the result holds every revision committed before the call. */
  async current(): Promise<Rulebook> {
    let rulebook = this.#latest ?? (await this.#readSnapshot());
    for (let count = 1; ; count = Math.min(count * 4, LARGEST_READ)) {
      const { revision } = rulebook;
      const found = await this.revisions(Array.from({ length: count }, (_, i) => revision + 1 + i));
      const gap = found.indexOf(undefined);
      // Callers share one instance, and with it one compiled pricer.
      if (this.#latest && this.#latest.revision > revision) {
        rulebook = this.#latest;
        continue;
      }
      rulebook = rulebook.after(found.slice(0, gap < 0 ? count : gap) as Revision[]);
      if (this.#latest?.revision !== rulebook.revision) this.#latest = rulebook;
      if (gap >= 0) return this.#latest;
    }
  }

  /** The current rulebook, unless it takes pricing code that this process lacks. */
  async forWriting(): Promise<Rulebook> {
    const rulebook = await this.current();
    const { pricingVersion } = rulebook.snapshot;
    if (pricingVersion > PRICING_VERSION) {
      throw new RepriceError(
        'unavailable',
        `The catalogue is priced by version ${pricingVersion} of the pricing code, and this process has version ${PRICING_VERSION}. Upgrade it.`,
      );
    }
    return rulebook;
  }

  async revisions(numbers: readonly number[]): Promise<(Revision | undefined)[]> {
    const found = await readDocuments<Revision>(this.#store, numbers.map(revisionKey));
    return found.map((document) => document?.content);
  }

  /** False if another revision took the number. */
  insert(revision: Revision): Promise<boolean> {
    return insertDocument(this.#store, revisionKey(revision.number), revision);
  }

  /** Spares a starting process the revisions up to this rulebook's. */
  async saveSnapshot({ snapshot }: Rulebook): Promise<void> {
    await updateDocument<RulebookSnapshot>(this.#store, SNAPSHOT_KEY, (stored) =>
      stored && stored.revision >= snapshot.revision ? undefined : snapshot,
    );
  }

  async #readSnapshot(): Promise<Rulebook> {
    const snapshot = await readDocument<RulebookSnapshot>(this.#store, SNAPSHOT_KEY);
    return new Rulebook(snapshot ?? EMPTY_RULEBOOK, this.#terms);
  }
}
