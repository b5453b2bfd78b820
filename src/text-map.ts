function hashOf(text: string): number {
  let hash = text.length;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  // 0 marks an empty cell.
  return (hash ^ (hash >>> 15)) | 0x40000000;
}

/**
 * A map for the texts that an import looks up in every row. `Map` leaves JavaScript to hash a string that
 * is new to it, and again for each key that it compares with, which was a third of an import's time.
 */
export class TextMap<Value> {
  size: number = 0;
  #hashes: Int32Array = new Int32Array(16);
  /** Each cell's key and value, side by side. */
  #entries: (string | Value | undefined)[] = new Array(32).fill(undefined);

  get(text: string): Value | undefined {
    const hash = hashOf(text);
    const hashes = this.#hashes;
    const mask = hashes.length - 1;
    for (let cell = hash & mask; hashes[cell] !== 0; cell = (cell + 1) & mask) {
      if (hashes[cell] === hash && this.#entries[2 * cell] === text)
        return this.#entries[2 * cell + 1] as Value;
    }
    return undefined;
  }

  /** The text must not be a key yet. */
  add(text: string, value: Value): void {
    if (2 * ++this.size > this.#hashes.length) {
      const [hashes, entries] = [this.#hashes, this.#entries];
      this.#hashes = new Int32Array(2 * hashes.length);
      this.#entries = new Array(2 * entries.length).fill(undefined);
      hashes.forEach((hash, cell) => {
        if (hash !== 0) this.#place(hash, entries[2 * cell] as string, entries[2 * cell + 1] as Value);
      });
    }
    this.#place(hashOf(text), text, value);
  }

  #place(hash: number, text: string, value: Value): void {
    const mask = this.#hashes.length - 1;
    let cell = hash & mask;
    while (this.#hashes[cell] !== 0) cell = (cell + 1) & mask;
    this.#hashes[cell] = hash;
    this.#entries[2 * cell] = text;
    this.#entries[2 * cell + 1] = value;
  }
}
