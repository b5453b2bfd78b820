import type { Terms } from '../catalog/terms.js';
import type { PriceChange } from '../catalog/types.js';
import { checksumOf, priceKey, vBucketOfChecksum } from '../catalog/vbucket.js';
import type { RecordWriter, TermIds } from './records.js';

/** Turns validated changes into records: numbers their channels and terms, and finds their vBuckets. */
export class ChangeEncoder {
  readonly channels: string[] = [];
  readonly #terms: Terms;
  readonly #idOf: TermIds;
  readonly #writerOf: (vBucket: number) => RecordWriter;
  /** A key's checksum goes on from that of its channel's prefix, so that no key is ever built. */
  readonly #known: Map<string, { number: number; prefixChecksum: number }> = new Map();

  /** A dry run stores no terms: nothing that it reports depends on them. */
  constructor(terms: Terms, writerOf: (vBucket: number) => RecordWriter, dryRun: boolean = false) {
    this.#terms = terms;
    this.#idOf = dryRun ? () => 0 : (text) => terms.idOf(text);
    this.#writerOf = writerOf;
  }

  /** Stores the terms that are new. Afterwards `add` cannot fail for these changes. */
  async learnTerms(changes: readonly PriceChange[]): Promise<void> {
    const unknown = new Set<string>();
    for (const { brand, categories, tags } of changes) {
      for (const text of [...(brand ? [brand] : []), ...(categories ?? []), ...(tags ?? [])]) {
        if (this.#idOf(text) === undefined) unknown.add(text);
      }
    }
    if (unknown.size > 0) await this.#terms.add(unknown);
  }

  /** False if the change has a term that is new. */
  add(change: PriceChange, fields?: number): boolean {
    let channel = this.#known.get(change.channel);
    if (!channel) {
      channel = { number: this.channels.length, prefixChecksum: checksumOf(priceKey(change.channel, '')) };
      this.channels.push(change.channel);
      this.#known.set(change.channel, channel);
    }
    const vBucket = vBucketOfChecksum(checksumOf(change.sku, channel.prefixChecksum));
    return this.#writerOf(vBucket).add(change, channel.number, vBucket, this.#idOf, fields);
  }

  async addAll(changes: readonly PriceChange[]): Promise<void> {
    for (let i = 0; i < changes.length; ) {
      if (this.add(changes[i])) i++;
      else await this.learnTerms(changes.slice(i));
    }
  }
}
