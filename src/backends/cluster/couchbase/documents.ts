import {
  CasMismatchError,
  type Cluster,
  type Collection,
  CouchbaseError,
  connect,
  DocumentExistsError,
  DocumentNotFoundError,
  DurabilityLevel,
  InvalidArgumentError,
  type Transcoder,
  ValueTooLargeError,
} from 'couchbase';
import type { Cas } from '../../../ports.js';
import type { ClusterConfig } from '../config.js';
import { Connection, unavailable } from '../connection.js';

/** The formats that all Couchbase SDKs agree on, so that each can read a JSON document of ours. */
export const FORMAT = { private: 1 << 24, json: 2 << 24, binary: 3 << 24 } as const;

export interface Content {
  bytes: Buffer;
  format: number;
}

const DURABILITY: Record<ClusterConfig['couchbaseDurability'], DurabilityLevel> = {
  'persist-to-majority': DurabilityLevel.PersistToMajority,
  'majority-and-persist': DurabilityLevel.MajorityAndPersistOnMaster,
  majority: DurabilityLevel.Majority,
  none: DurabilityLevel.None,
};

const TIMEOUTS = { bootstrapTimeout: 5000, connectTimeout: 5000, kvTimeout: 5000, kvDurableTimeout: 10_000 };

const TRANSCODER: Transcoder = {
  encode: ({ bytes, format }: Content) => [bytes, format],
  decode: (bytes, format): Content => ({ bytes, format }),
};

const SERVER = 'Couchbase';

/** Single documents of the bucket's default collection, under their full keys. */
export class Documents {
  private readonly connection: Connection<{ cluster: Cluster; collection: Collection }>;
  private readonly durabilityLevel: DurabilityLevel;

  constructor(config: ClusterConfig) {
    this.durabilityLevel = DURABILITY[config.couchbaseDurability];
    this.connection = new Connection({
      server: SERVER,
      connect: async () => {
        const cluster = await connect(config.couchbaseUrl, {
          username: config.couchbaseUsername,
          password: config.couchbasePassword,
          security: { trustStorePath: config.couchbaseCaFile },
          timeouts: TIMEOUTS,
          transcoder: TRANSCODER,
          // Together these nearly double the SDK's processor time for a call.
          tracingConfig: { enableTracing: false },
          metricsConfig: { enableMetrics: false },
          appTelemetryConfig: { enabled: false },
        });
        return { cluster, collection: cluster.bucket(config.couchbaseBucket).defaultCollection() };
      },
      disconnect: ({ cluster }) => cluster.close(),
    });
  }

  get(key: string): Promise<{ content: Content; cas: Cas } | undefined> {
    return this.call(async (collection) => {
      const { content, cas } = await collection.get(key);
      return { content, cas: String(cas) };
    });
  }

  /** The new version, or undefined if the document is not at `cas`. Null stands for absent. */
  async swap(key: string, content: Content, cas: Cas | null, expiry?: number): Promise<Cas | undefined> {
    if (cas !== null && !isCas(cas)) return undefined;
    const options = { durabilityLevel: this.durabilityLevel, expiry };
    const result = await this.call((collection) =>
      cas === null
        ? collection.insert(key, content, options)
        : collection.replace(key, content, { ...options, cas }),
    );
    return result && String(result.cas);
  }

  async put(key: string, content: Content, expiry?: number): Promise<void> {
    const { durabilityLevel } = this;
    await this.call((collection) => collection.upsert(key, content, { durabilityLevel, expiry }));
  }

  async remove(key: string): Promise<void> {
    const { durabilityLevel } = this;
    await this.call((collection) => collection.remove(key, { durabilityLevel }));
  }

  /** False if the document is absent or at another version. */
  async removeAt(key: string, cas: Cas): Promise<boolean> {
    if (!isCas(cas)) return false;
    const { durabilityLevel } = this;
    return (await this.call((collection) => collection.remove(key, { cas, durabilityLevel }))) !== undefined;
  }

  /** Removes without waiting for durability, where it does no harm if the document comes back. */
  async discard(key: string): Promise<void> {
    await this.call((collection) => collection.remove(key));
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  /** Undefined where the document's absence, presence or version refused the call. */
  private async call<Result>(
    operation: (collection: Collection) => Promise<Result>,
  ): Promise<Result | undefined> {
    try {
      return await operation((await this.connection.get()).collection);
    } catch (error) {
      if (isRefusal(error)) return undefined;
      throw isServersFault(error) ? unavailable(SERVER, error.message) : error;
    }
  }
}

/** Given zero the SDK skips the comparison, and given anything but a 64-bit number it aborts the process. */
function isCas(text: string): boolean {
  return /^[1-9]\d*$/.test(text) && BigInt(text) < 2n ** 64n;
}

function isRefusal(error: unknown): boolean {
  return (
    error instanceof DocumentNotFoundError ||
    error instanceof DocumentExistsError ||
    error instanceof CasMismatchError
  );
}

function isServersFault(error: unknown): error is Error {
  if (error instanceof InvalidArgumentError || error instanceof ValueTooLargeError) return false;
  // The SDK has no classes for most network failures, and passes on its native library's numbered errors.
  const isNative = error instanceof Error && 'code' in error && typeof error.code === 'number';
  return error instanceof CouchbaseError || isNative;
}
