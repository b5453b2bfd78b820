import { EventEmitter, once } from 'node:events';
import type { Delivery } from '../../src/ports.js';

/** A consumer's handler that keeps what it is given. */
export class Recorder {
  readonly batches: Delivery[][] = [];
  private readonly events = new EventEmitter();

  readonly handle = async (batch: readonly Delivery[]): Promise<void> => {
    this.batches.push([...batch]);
    this.events.emit('batch');
  };

  get deliveries(): Delivery[] {
    return this.batches.flat();
  }

  /** Each value once, in the order of its first delivery. */
  get values(): string[] {
    return [...new Set(this.deliveries.map(({ value }) => value))];
  }

  async until(count: number): Promise<string[]> {
    while (this.values.length < count) await once(this.events, 'batch');
    return this.values;
  }
}
