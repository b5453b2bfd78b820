const INITIAL_BYTES = 256 * 1024;
const ZERO = 48;
const POINT = 46;
/** 2^53 has 16 digits, and there may be a point. */
const MAX_NUMBER_BYTES = 17;
const WORD_BYTES = 4;

/** Text that is written often, as words: at these lengths, a loop over them beats a native copy. */
export interface Phrase {
  length: number;
  words: number[];
}

export function phraseOf(text: string): Phrase {
  const bytes = Buffer.from(text + '\0'.repeat(WORD_BYTES));
  const length = bytes.length - WORD_BYTES;
  const words: number[] = [];
  for (let at = 0; at < length; at += WORD_BYTES) words.push(bytes.readInt32LE(at));
  return { length, words };
}

/** Builds text as UTF-8, without making a string of each value. */
export class ByteWriter {
  length = 0;
  #buffer = Buffer.allocUnsafeSlow(INITIAL_BYTES);
  #view = new DataView(this.#buffer.buffer);

  byte(byte: number): void {
    this.#reserve(1);
    this.#buffer[this.length++] = byte;
  }

  phrase({ length, words }: Phrase): void {
    if (length === 0) return;
    this.#reserve(length + WORD_BYTES);
    const view = this.#view;
    for (let word = 0, to = this.length; word < words.length; word++, to += WORD_BYTES) {
      view.setInt32(to, words[word], true);
    }
    this.length += length;
  }

  range(bytes: Uint8Array, start: number, end: number): void {
    this.#reserve(end - start);
    const buffer = this.#buffer;
    let to = this.length;
    for (let from = start; from < end; from++) buffer[to++] = bytes[from];
    this.length = to;
  }

  text(text: string): void {
    this.#reserve(text.length * 3);
    this.length += this.#buffer.write(text, this.length);
  }

  /** `units / 10^decimals`, without the trailing zeros past `leastDecimals`. */
  decimal(units: number, decimals: number, leastDecimals: number): void {
    this.#reserve(MAX_NUMBER_BYTES);
    const buffer = this.#buffer;
    let digits = 1;
    for (let power = 10; power <= units; power *= 10) digits++;
    let end = this.length + Math.max(digits, decimals + 1) + (decimals > 0 ? 1 : 0);
    const point = decimals > 0 ? end - decimals - 1 : -1;
    let rest = units;
    for (let at = end - 1; at >= this.length; at--) {
      if (at === point) buffer[at--] = POINT;
      const next = rest < 0x7fffffff ? ((rest | 0) / 10) | 0 : Math.floor(rest / 10);
      buffer[at] = ZERO + (rest - next * 10);
      rest = next;
    }
    for (let kept = decimals; kept > leastDecimals && buffer[end - 1] === ZERO; kept--) end--;
    this.length = end - 1 === point ? point : end;
  }

  /** What was written since the last call. */
  take(): Buffer {
    const written = Buffer.from(this.#buffer.subarray(0, this.length));
    this.length = 0;
    return written;
  }

  #reserve(bytes: number): void {
    if (this.length + bytes > this.#buffer.length) this.#grow(bytes);
  }

  #grow(bytes: number): void {
    const larger = Buffer.allocUnsafeSlow((this.length + bytes) * 2);
    this.#buffer.copy(larger, 0, 0, this.length);
    this.#buffer = larger;
    this.#view = new DataView(larger.buffer);
  }
}
