import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { systemClock } from '../../../clock.js';
import { messageOf, RepriceError } from '../../../errors.js';
import type { Cas, Store, StoredDocument, Write } from '../../../ports.js';
import { mapConcurrently } from '../batches.js';
import { type Content, type Documents, FORMAT } from './documents.js';

const CALLS_IN_FLIGHT = 64;
const POLL_MILLISECONDS = 20;
/** Couchbase takes documents of up to 20 MiB. */
const DOCUMENT_BYTES = 16 * 1024 * 1024;
/** Parts are smaller and go one at a time, so that each fits in a call's time-out on a slow link. */
const PART_BYTES = 4 * 1024 * 1024;
const OPENING_BRACE = 0x7b;

/**
 * The store on Couchbase. A value too large for one document is written as immutable parts, and its
 * own key then holds their keys, so that it is still swapped in one step.
 */
export class CouchbaseStore implements Store {
  /** The parts of each large value as this process last saw it, to be removed along with it. */
  private readonly knownParts = new Map<string, { cas: Cas; parts: string[] }>();
  private poll: Promise<void> | undefined;

  constructor(
    private readonly documents: Documents,
    private readonly prefix: string,
    private readonly log: Logger,
  ) {}

  get(keys: readonly string[]): Promise<(StoredDocument | undefined)[]> {
    return mapConcurrently(keys, CALLS_IN_FLIGHT, (key) => this.read(this.fullKey(key)));
  }

  write(writes: readonly Write[]): Promise<(Cas | undefined)[]> {
    return mapConcurrently(writes, CALLS_IN_FLIGHT, (write) => this.writeOne(write));
  }

  async remove(keys: readonly string[]): Promise<void> {
    await mapConcurrently(keys, CALLS_IN_FLIGHT, async (key) => {
      await this.documents.remove(this.fullKey(key));
      await this.discard(this.forgetParts(this.fullKey(key)));
    });
  }

  /** Couchbase tells of no writes. Callers share one timer, so that their next reads go out together. */
  nextWrite(): Promise<void> {
    this.poll ??= systemClock.sleep(POLL_MILLISECONDS).then(() => {
      this.poll = undefined;
    });
    return this.poll;
  }

  private fullKey(key: string): string {
    return `${this.prefix}:${key}`;
  }

  private async read(key: string, incompleteAt?: Cas): Promise<StoredDocument | undefined> {
    const document = await this.documents.get(key);
    if (!document) return undefined;
    const { content, cas } = document;
    if (content.format !== FORMAT.private) return { value: content.bytes, cas };
    if (cas === incompleteAt) throw new RepriceError('damaged', `A part of the document ${key} is missing.`);

    const parts: string[] = JSON.parse(content.bytes.toString());
    this.knownParts.set(key, { cas, parts });
    const found = (await mapConcurrently(parts, 1, (part) => this.documents.get(part))).filter(
      (part) => !!part,
    );
    // A part is missing if the value was replaced in the meantime.
    if (found.length < parts.length) return this.read(key, cas);
    return { value: Buffer.concat(found.map((part) => part.content.bytes)), cas };
  }

  /** What was written ahead stays if the swap throws, since such a swap may still be applied. */
  private async writeOne(write: Write): Promise<Cas | undefined> {
    const key = this.fullKey(write.key);
    const attached = await mapConcurrently(write.attach ?? [], CALLS_IN_FLIGHT, async (attachment) => {
      const { content, parts } = await this.fitInDocument(attachment.value);
      await this.documents.put(this.fullKey(attachment.key), content);
      return [this.fullKey(attachment.key), ...parts];
    });
    const { content, parts } = await this.fitInDocument(write.value, write.ttlSeconds);
    const replaced = this.knownParts.get(key);
    const cas = await this.documents.swap(key, content, write.cas, write.ttlSeconds);
    if (cas === undefined) {
      await this.discard([...attached.flat(), ...parts]);
      return undefined;
    }

    if (parts.length > 0) this.knownParts.set(key, { cas, parts });
    else this.knownParts.delete(key);
    const detached = (write.detach ?? []).map((link) => this.fullKey(link));
    await this.discard([
      ...detached,
      ...detached.flatMap((link) => this.forgetParts(link)),
      ...(replaced?.cas === write.cas ? replaced.parts : []),
    ]);
    return cas;
  }

  private async fitInDocument(
    value: Buffer,
    ttlSeconds?: number,
  ): Promise<{ content: Content; parts: string[] }> {
    if (value.length <= DOCUMENT_BYTES) {
      const format = value[0] === OPENING_BRACE ? FORMAT.json : FORMAT.binary;
      return { content: { bytes: value, format }, parts: [] };
    }
    const parts: string[] = [];
    for (let start = 0; start < value.length; start += PART_BYTES) {
      const part = this.fullKey(`~part:${randomUUID()}`);
      const bytes = value.subarray(start, start + PART_BYTES);
      // The parts have to outlive the document that lists them.
      await this.documents.put(part, { bytes, format: FORMAT.binary }, ttlSeconds && ttlSeconds + 3600);
      parts.push(part);
    }
    return { content: { bytes: Buffer.from(JSON.stringify(parts)), format: FORMAT.private }, parts };
  }

  private forgetParts(key: string): string[] {
    const parts = this.knownParts.get(key)?.parts ?? [];
    this.knownParts.delete(key);
    return parts;
  }

  /** The write's outcome is known by now, and must not be hidden by a failure to tidy up. */
  private async discard(keys: string[]): Promise<void> {
    try {
      await mapConcurrently(keys, CALLS_IN_FLIGHT, (key) => this.documents.discard(key));
    } catch (error) {
      this.log.warn({ keys, reason: messageOf(error) }, 'Unlinked documents were left in Couchbase');
    }
  }
}
