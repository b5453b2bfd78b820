import { threadId } from 'node:worker_threads';
import { TOPICS, type Topic } from '../../ports.js';

const WRITE_LOCK = 0;
const STORE_WRITES = 1;
const DISK_FULL = 2;
const FIRST_TOPIC = 3;
const FREE = 0;

/**
 * How the threads of one process take turns at SQLite's single writer, and wake each other. SQLite's own
 * busy handler would block a thread, in sleeps of up to 100 ms.
 */
export class Signals {
  readonly memory: SharedArrayBuffer;
  readonly #cells: Int32Array<SharedArrayBuffer>;
  /** Waiters for the same rise of a counter share one promise. */
  readonly #waits: Map<number, { from: number; risen: Promise<void> }> = new Map();

  constructor(memory: SharedArrayBuffer = new SharedArrayBuffer(4 * (FIRST_TOPIC + TOPICS.length))) {
    this.memory = memory;
    this.#cells = new Int32Array(memory);
  }

  async lock(): Promise<void> {
    for (;;) {
      const holder = Atomics.compareExchange(this.#cells, WRITE_LOCK, FREE, threadId + 1);
      if (holder === FREE) return;
      await this.#changeFrom(WRITE_LOCK, holder);
    }
  }

  /** Does nothing unless that thread holds the lock, so it also serves for one that has died. */
  unlock(thread: number = threadId): void {
    Atomics.compareExchange(this.#cells, WRITE_LOCK, thread + 1, FREE);
    Atomics.notify(this.#cells, WRITE_LOCK);
  }

  raise(signal: Topic | 'store'): void {
    const cell = cellOf(signal);
    Atomics.add(this.#cells, cell, 1);
    Atomics.notify(this.#cells, cell);
  }

  /** Resolves when the signal is next raised, or within a second. */
  next(signal: Topic | 'store'): Promise<void> {
    const cell = cellOf(signal);
    const from = Atomics.load(this.#cells, cell);
    let wait = this.#waits.get(cell);
    if (wait?.from !== from) {
      const risen = this.#changeFrom(cell, from).then(() => {
        if (this.#waits.get(cell)?.risen === risen) this.#waits.delete(cell);
      });
      wait = { from, risen };
      this.#waits.set(cell, wait);
    }
    return wait.risen;
  }

  /** Whether a thread has found the disk full since anything was last published. */
  get diskFull(): boolean {
    return Atomics.load(this.#cells, DISK_FULL) !== 0;
  }

  set diskFull(full: boolean) {
    Atomics.store(this.#cells, DISK_FULL, Number(full));
    if (full) this.raise('store');
  }

  /** Ends every wait, in every thread. */
  wakeAll(): void {
    for (let cell = 0; cell < this.#cells.length; cell++) Atomics.notify(this.#cells, cell);
  }

  async #changeFrom(cell: number, value: number): Promise<void> {
    const wait = Atomics.waitAsync(this.#cells, cell, value);
    if (!wait.async) return;
    // The timer also keeps the event loop alive, which a pending `waitAsync` does not.
    const timer = setTimeout(() => Atomics.notify(this.#cells, cell), 1000);
    await wait.value;
    clearTimeout(timer);
  }
}

function cellOf(signal: Topic | 'store'): number {
  return signal === 'store' ? STORE_WRITES : FIRST_TOPIC + TOPICS.indexOf(signal);
}
