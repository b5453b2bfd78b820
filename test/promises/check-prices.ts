import type { Price } from '../../schemas/price.js';
import type { Revision } from '../../schemas/revision.js';
import type { Setting } from '../../schemas/setting.js';
import { exactPrice, inScope } from '../support/exact-price.js';
import { type History, nameOf, type Violation } from './history.js';

/** The settings at each revision, from revision 0 on. */
export function rulebooksOf(revisions: readonly Revision[]): Setting[][] {
  const rulebooks: Setting[][] = [[]];
  for (const { put, replaced } of revisions) {
    const gone = new Set([...put, ...replaced].map(({ id }) => id));
    rulebooks.push([...rulebooks[rulebooks.length - 1].filter(({ id }) => !gone.has(id)), ...put]);
  }
  return rulebooks;
}

/** A price is always right for the revision that it names and, once settled, for the current one. */
export function* checkPrices({ reads, settlements, ending }: History): Generator<Violation> {
  const rulebooks = rulebooksOf(ending.revisions);
  const calculated = new Map<string, string>();

  function fault(price: Price, revision: number): string | undefined {
    if (!rulebooks[revision])
      return `${nameOf(price)} was priced at revision ${revision}, which is not stored`;
    const id = `${revision} ${price.basePrice} ${nameOf(price)}`;
    const exact = calculated.get(id) ?? resultText(exactPrice(price, rulebooks[revision]));
    calculated.set(id, exact);
    if (exact === resultText(price)) return undefined;
    return `${nameOf(price)} (base ${price.basePrice}, stamp ${price.revision}) is ${resultText(price)}, and revision ${revision} gives ${exact}`;
  }

  for (const price of [...reads.map((read) => read.price), ...settlements.flatMap(({ prices }) => prices)]) {
    const detail = price && fault(price, price.revision);
    if (detail) yield { promise: 3, detail };
  }
  for (const { revision, prices, counts } of settlements) {
    for (const price of prices) {
      const detail = fault(price, revision);
      if (detail) yield { promise: 1, detail };
    }
    // The next job would miss what the index has wrong.
    for (const { scope, prices: counted } of counts) {
      const stored = prices.filter((price) => inScope(price, scope)).length;
      if (counted === stored) continue;
      yield { promise: 1, detail: `The index counts ${counted} of ${stored} in ${JSON.stringify(scope)}` };
    }
  }
}

function resultText(result: Pick<Price, 'status' | 'price' | 'regularPrice' | 'currency'>): string {
  return `${result.status} ${result.price}/${result.regularPrice} ${result.currency}`;
}
