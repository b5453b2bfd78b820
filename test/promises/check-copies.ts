import type { Price } from '../../schemas/price.js';
import { type History, nameOf, type Violation } from './history.js';

/** A projection that says it is current holds exactly the settled prices. */
export function* checkCopies({ settlements }: History): Generator<Violation> {
  for (const { prices, copy } of settlements) {
    if (!copy) continue;
    const [stored, copied] = [prices, copy].map(
      (list) => new Map(list.map((one) => [nameOf(one), textOf(one)])),
    );
    for (const name of new Set([...stored.keys(), ...copied.keys()])) {
      if (stored.get(name) === copied.get(name)) continue;
      yield {
        promise: 2,
        detail: `The projection has ${copied.get(name)} for ${name}, not ${stored.get(name)}`,
      };
    }
  }
}

/** Without `revision`, which rises with no change to send. */
function textOf({ revision: _revision, seq: _seq, ...price }: Price & { seq?: number }): string {
  return JSON.stringify(price);
}
