import type { Explanation, StepName } from '../../schemas/explanation.js';
import { EXCLUDED, NO_COST, PRICED, statusName, statusOfState, UNPRICED } from './columns.js';
import { currencyCode, minorDigits } from './currency.js';
import { formatAmount, formatMinor } from './decimal.js';
import { describeEffect } from './describe.js';
import { afterDiscount } from './discounts.js';
import { ExplanationSteps } from './explanation-steps.js';
import { type Fraction, formatFraction, inverse, times, whole } from './fraction.js';
import { exactGross } from './gross.js';
import type { Market } from './markets.js';
import type { Conversion } from './rates.js';
import { FINAL, FLOOR, type Rule } from './rule.js';
import { NONE, type RuleTable } from './rule-table.js';
import { type Slice, slice } from './slice.js';

const SHOWN_DECIMALS = 8;

export interface AppliedDiscount {
  rule: Rule;
  price: number;
}

export interface CalculatedPrice {
  table: RuleTable;
  /** Every rule that matches the price, in order of precedence. */
  matches: readonly Rule[];
  discounts: readonly AppliedDiscount[];
}

/** Tells what the ordinary calculation did with the one price in the slice. */
export function explain(calculated: CalculatedPrice): Explanation {
  return new Explainer(calculated).explanation();
}

class Explainer {
  private readonly table: RuleTable;
  private readonly market: Market;
  private readonly status: number;
  private readonly steps: ExplanationSteps;

  constructor(private readonly calculated: CalculatedPrice) {
    const { table, matches } = calculated;
    this.table = table;
    this.market = slice.marketOf(0);
    this.status = statusOfState(slice.state[0]);
    this.steps = new ExplanationSteps(matches, this.market.currency, (discount) =>
      afterDiscount(table, table.rules.indexOf(discount), slice.regularPrice[0]),
    );
  }

  explanation(): Explanation {
    const { status } = this;
    const stopped = this.addSteps();
    return {
      status: statusName(status),
      currency: currencyCode(this.market.currency),
      price: status === PRICED ? this.money(slice.price) : null,
      regularPrice: status === PRICED ? this.money(slice.regularPrice) : null,
      ...(status === UNPRICED && { reason: stopped }),
      steps: this.steps.list,
      unused: this.steps.unused(
        (rule) => stopped ?? (rule.role === FLOOR ? 'The price has no cost' : 'A fixed price applies'),
      ),
    };
  }

  /** Returns why the calculation stopped early, if it did. */
  private addSteps(): string | undefined {
    const { conversion, baseCurrency, currency } = this.market;
    const basePrice = formatAmount(slice.basePrice[0], baseCurrency);
    this.steps.add('basePrice', 'The base price', basePrice, undefined, baseCurrency);
    this.addWinner('currency', null);
    if (this.status === EXCLUDED) {
      this.addWinner('exclusion', null);
      return 'The price is excluded';
    }
    if (this.winner(slice.fixedPrice).variant === FINAL) {
      this.addWinner('fixedPrice', this.money(slice.price));
      return 'A contract price applies';
    }
    if (!conversion) {
      const reason = `No exchange rate from ${currencyCode(baseCurrency)} to ${currencyCode(currency)}`;
      this.steps.add('exchangeRate', reason, null);
      return reason;
    }
    this.addConversion(conversion);
    if (slice.fixedPrice[0] === NONE) this.addGross();
    else this.addWinner('fixedPrice', this.money(slice.listPrice));
    this.addFloor();
    if (this.status === UNPRICED) return `The regular price is 10^11 ${currencyCode(currency)} or more`;
    this.addDiscounts();
    return undefined;
  }

  private addConversion({ legs }: Conversion): void {
    let amount = whole(slice.basePrice[0]);
    for (const { rule, factor, to } of legs) {
      amount = times(amount, factor.exact);
      this.addRule('exchangeRate', rule, exactMoney(amount, to), to);
    }
  }

  private addGross(): void {
    const { table } = this;
    const { currency, limit } = this.market;
    const exact = exactGross(table, 0, slice.basePrice[0], this.winner(slice.markup).factor);
    this.addWinner('markup', exactMoney(exact.withMargin, currency));
    this.addWinner('fee', exactMoney(exact.withFee, currency));
    this.addWinner('tax', exactMoney(exact.withTax, currency));
    if (slice.listPrice[0] >= limit) return;
    if (exactMoney(exact.withTax, currency) !== this.money(slice.grossPrice)) {
      this.steps.add('minorUnit', 'Rounded half up to the minor unit', this.money(slice.grossPrice));
    }
    this.addWinner('rounding', this.money(slice.listPrice));
  }

  private addFloor(): void {
    const [cost] = slice.cost;
    const { baseCurrency } = this.market;
    const floor = this.winner(slice.floor);
    if (!floor.setting || cost === NO_COST) return;
    const text = `${describeEffect(floor.setting)} (${formatAmount(cost, baseCurrency)} ${currencyCode(baseCurrency)})`;
    if (this.status !== PRICED) this.steps.add('floor', text, null, floor);
    else
      this.steps.add(
        'floor',
        `${text}, which comes to ${this.money(slice.least)}`,
        this.money(slice.regularPrice),
        floor,
      );
  }

  private addDiscounts(): void {
    const { discounts } = this.calculated;
    const { discounted, price, rounding, floor } = slice;
    for (const discount of discounts) {
      this.addRule('discount', discount.rule, formatMinor(discount.price, this.market.currency));
    }
    if (discounted[0] < (discounts.at(-1)?.price ?? 0)) {
      const description = 'Moved down to an allowed price, at most 2% of the regular price away';
      this.steps.add('discountRounding', description, this.money(discounted), this.winner(rounding));
    }
    if (price[0] > discounted[0]) {
      this.steps.add(
        'discountFloor',
        'Raised to stay above the floor',
        this.money(price),
        this.winner(floor),
      );
    }
  }

  private addWinner(step: Exclude<StepName & keyof Slice, 'basePrice'>, value: string | null): void {
    this.addRule(step, this.winner(slice[step]), value);
  }

  private addRule(step: StepName, rule: Rule, value: string | null, currency?: number): void {
    if (rule.setting) this.steps.add(step, describeEffect(rule.setting), value, rule, currency);
  }

  private winner(column: Int32Array): Rule {
    return this.table.rules[column[0]];
  }

  private money(column: Float64Array): string {
    return formatMinor(column[0], this.market.currency);
  }
}

function exactMoney(tenThousandths: Fraction, currency: number): string {
  return formatFraction(times(tenThousandths, inverse(whole(10_000))), minorDigits(currency), SHOWN_DECIMALS);
}
