import type { ChangedPrice } from '../../schemas/projection.js';

export interface BatchContext {
  /** Aborts when the handler has had its time. */
  signal: AbortSignal;
  /** The same when a call is repeated at once, and otherwise new. */
  batchId: string;
  /** Rises with every rebuild. */
  generation: number;
}

/** A copy of the prices somewhere else, kept up to date. */
export interface Projection {
  /** Lower-case letters, digits and hyphens. Its checkpoints are kept under this name. */
  name: string;
  /** When it changes, the projection is rebuilt. For a file, the default is a hash of its code. */
  version?: string;
  /** The most prices in one call of `handle`. The default is 1,000. */
  batchSize?: number;
  /** How long one call of `handle` may take. The default is 30. */
  timeoutSeconds?: number;
  /**
   * Stores whole prices and removals. It must be idempotent, since a price can come again. An error whose
   * `code` is `unavailable` says that the target is down, and so that no price is at fault.
   */
  handle(prices: ChangedPrice[], context: BatchContext): unknown;
  /** Empties or prepares the target before the whole catalogue is sent. */
  reset?(): unknown;
  /** Called when the process stops. */
  close?(): unknown;
}

export interface VersionedProjection extends Projection {
  version: string;
}

export const DEFAULT_BATCH_SIZE: number = 1000;
export const DEFAULT_TIMEOUT_SECONDS: number = 30;
