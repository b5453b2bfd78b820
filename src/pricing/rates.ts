import { type Factor, ONE } from './factor.js';
import { type Fraction, times } from './fraction.js';
import { byPrecedence, type Rule } from './rule.js';

/** One rate, used in one direction. */
export interface Leg {
  rule: Rule;
  factor: Factor;
  to: number;
}

/** A way from a base currency to a selling currency: no leg, one, or two through a third currency. */
export class Conversion implements Factor {
  readonly value: number;
  readonly denominator: number;

  constructor(readonly legs: readonly Leg[]) {
    this.value = legs.reduce((value, { factor }) => value * factor.value, 1);
    this.denominator = legs.reduce((value, { factor }) => value * factor.denominator, 1);
  }

  get exact(): Fraction {
    return this.legs.reduce((exact, { factor }) => times(exact, factor.exact), ONE.exact);
  }
}

const SAME_CURRENCY = new Conversion([]);

/** The winning rate of each currency pair, among its own and those of the table that it refines. */
export class Rates {
  private readonly byCurrency = new Map<number, Map<number, Rule>>();

  constructor(
    rates: readonly Rule[],
    private readonly wider?: Rates,
  ) {
    for (const rate of rates) {
      const { from, to } = rate;
      const leader = this.between(from, to);
      if (leader && byPrecedence(leader, rate) <= 0) continue;
      this.byCurrency.set(from, (this.byCurrency.get(from) ?? new Map()).set(to, rate));
      this.byCurrency.set(to, (this.byCurrency.get(to) ?? new Map()).set(from, rate));
    }
  }

  conversion(from: number, to: number): Conversion | undefined {
    if (from === to) return SAME_CURRENCY;
    const direct = this.leg(from, to);
    if (direct) return new Conversion([direct]);
    // Currency numbers are in alphabetical order.
    for (const via of this.partnersOf(from).sort((a, b) => a - b)) {
      const first = this.leg(from, via);
      const second = this.leg(via, to);
      if (first && second) return new Conversion([first, second]);
    }
    return undefined;
  }

  private between(a: number, b: number): Rule | undefined {
    return this.byCurrency.get(a)?.get(b) ?? this.wider?.between(a, b);
  }

  private partnersOf(currency: number): number[] {
    return [...(this.byCurrency.get(currency)?.keys() ?? []), ...(this.wider?.partnersOf(currency) ?? [])];
  }

  private leg(from: number, to: number): Leg | undefined {
    const rule = this.between(from, to);
    return rule && { rule, factor: rule.from === from ? rule.factor : rule.reverse, to };
  }
}
