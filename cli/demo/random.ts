/** A number in [0, 1) that depends only on its arguments, so that any part of a catalogue can be made alone. */
export function draw(stream: number, index: number): number {
  let bits = Math.imul(index, 0x9e3779b1) ^ Math.imul(stream + 1, 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** A whole number from 0 up to, but not including, `count`. */
export function drawBelow(count: number, stream: number, index: number): number {
  return Math.floor(draw(stream, index) * count);
}

/**
 * A shuffle of 0 … count-1 that needs no memory: a Feistel network over the next square of a power of
 * two, applied again while the result is out of range.
 */
export function shuffle(count: number, stream: number): (index: number) => number {
  const side = 2 ** Math.ceil(Math.log2(Math.max(count, 2)) / 2);
  return (index) => {
    let value = index;
    do {
      let left = Math.floor(value / side);
      let right = value % side;
      for (let round = 0; round < 4; round++) {
        const mixed = left ^ drawBelow(side, stream + round, right);
        left = right;
        right = mixed;
      }
      value = left * side + right;
    } while (value >= count);
    return value;
  };
}
