/** Where decoded columns live. Their contents are arbitrary until written. */
export interface Allocator {
  floats(length: number): Float64Array;
  ints(length: number): Int32Array;
}

export const heap: Allocator = {
  floats: (length) => new Float64Array(length),
  ints: (length) => new Int32Array(length),
};

/**
 * Hands out the same memory for block after block. A job decodes about 300 KB a block: left to the
 * garbage collector, that would cost more than the pricing.
 */
export class Scratch implements Allocator {
  #memory: ArrayBuffer = new ArrayBuffer(0);
  #used: number = 0;

  /** Ends the life of every column handed out so far. */
  reset(): void {
    this.#used = 0;
  }

  floats(length: number): Float64Array {
    const offset = this.#reserve(length * 8);
    return new Float64Array(this.#memory, offset, length);
  }

  ints(length: number): Int32Array {
    const offset = this.#reserve((length + (length & 1)) * 4);
    return new Int32Array(this.#memory, offset, length);
  }

  #reserve(bytes: number): number {
    if (this.#used + bytes > this.#memory.byteLength) {
      this.#memory = new ArrayBuffer(2 * (this.#memory.byteLength + bytes));
      this.#used = 0;
    }
    this.#used += bytes;
    return this.#used - bytes;
  }
}
