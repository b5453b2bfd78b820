import type { Explanation, StepName } from '../../schemas/explanation.js';
import { Calculation } from './calculation.js';
import { EXCLUDED, NO_COST, PRICED, UNPRICED } from './columns.js';
import { currencyCode, minorDigits } from './currency.js';
import { formatAmount, formatMinor } from './decimal.js';
import { describeEffect } from './describe.js';
import { ExplanationSteps } from './explanation-steps.js';
import { type Fraction, formatFraction, inverse, times, whole } from './fraction.js';
import { exactGross } from './gross.js';
import type { Plan } from './plan.js';
import type { Conversion } from './rates.js';
import {
  EXCLUSION,
  FEE,
  FIXED_PRICE,
  FLOOR,
  MARKUP,
  NO_RULE,
  type Ranked,
  ROUNDING,
  type Rule,
  TAX,
} from './rule.js';

const SHOWN_DECIMALS = 8;

export interface ExplainedInputs {
  plan: Plan;
  currencyRule: Rule;
  /** Every rule that matches the price, in order of precedence. */
  matches: readonly Ranked[];
  basePrice: number;
  cost: number;
}

/** Runs the ordinary calculation, and tells what it did. */
export function explain(inputs: ExplainedInputs): Explanation {
  return new Explainer(inputs).explanation();
}

class Explainer {
  private readonly discounts: { rule: Rule; price: number }[] = [];
  private readonly result = new Calculation((rule, price) => this.discounts.push({ rule, price }));
  private readonly plan: Plan;
  private readonly steps: ExplanationSteps;

  constructor(private readonly inputs: ExplainedInputs) {
    this.plan = inputs.plan;
    this.result.run(this.plan, inputs.basePrice, inputs.cost);
    this.steps = new ExplanationSteps(inputs.matches, this.plan.currency, this.result.regularPrice);
  }

  explanation(): Explanation {
    const { status, price, regularPrice } = this.result;
    const ending = this.addSteps();
    return {
      status: status === PRICED ? 'priced' : status === EXCLUDED ? 'excluded' : 'unpriced',
      currency: currencyCode(this.plan.currency),
      price: status === PRICED ? this.money(price) : null,
      regularPrice: status === PRICED ? this.money(regularPrice) : null,
      ...(status === UNPRICED && { reason: ending }),
      steps: this.steps.list,
      unused: this.steps.unused(
        (rule) => ending ?? (rule.role === FLOOR ? 'The price has no cost' : 'A fixed price applies'),
      ),
    };
  }

  /** Returns why the calculation stopped early, if it did. */
  private addSteps(): string | undefined {
    const { basePrice, currencyRule } = this.inputs;
    const { winners, conversion, baseCurrency, currency } = this.plan;
    this.steps.add(
      'basePrice',
      'The base price',
      formatAmount(basePrice, baseCurrency),
      undefined,
      baseCurrency,
    );
    this.addRule('currency', currencyRule, null);
    if (this.result.status === EXCLUDED) {
      this.addRule('exclusion', winners[EXCLUSION], null);
      return 'The price is excluded';
    }
    if (winners[FIXED_PRICE].isFinal) {
      this.addRule('fixedPrice', winners[FIXED_PRICE], this.money(this.result.price));
      return 'A contract price applies';
    }
    if (!conversion) {
      const reason = `No exchange rate from ${currencyCode(baseCurrency)} to ${currencyCode(currency)}`;
      this.steps.add('exchangeRate', reason, null);
      return reason;
    }
    this.addRegularPrice(conversion);
    if (this.result.status === UNPRICED)
      return `The regular price is 10^11 ${currencyCode(currency)} or more`;
    this.addDiscounts();
    return undefined;
  }

  private addRegularPrice(conversion: Conversion): void {
    const { winners } = this.plan;
    const { listPrice, least, regularPrice, status } = this.result;
    const isFixed = winners[FIXED_PRICE] !== NO_RULE;
    let amount = whole(this.inputs.basePrice);
    for (const { rule, factor, to } of conversion.legs) {
      amount = times(amount, factor.exact);
      this.addRule('exchangeRate', rule, exactMoney(amount, to), to);
    }
    if (isFixed) this.addRule('fixedPrice', winners[FIXED_PRICE], this.money(listPrice));
    else this.addGross(conversion);

    const floor = winners[FLOOR];
    if (!floor.setting || this.inputs.cost === NO_COST) return;
    const cost = `${formatAmount(this.inputs.cost, this.plan.baseCurrency)} ${currencyCode(this.plan.baseCurrency)}`;
    const demand = status === PRICED ? `, which comes to ${this.money(least)}` : '';
    const value = status === PRICED ? this.money(regularPrice) : null;
    this.steps.add('floor', `${describeEffect(floor.setting)} (${cost})${demand}`, value, floor);
  }

  private addGross(conversion: Conversion): void {
    const { winners, currency, limit } = this.plan;
    const { grossPrice, listPrice } = this.result;
    const exact = exactGross(this.plan, this.inputs.basePrice, conversion, winners[MARKUP].factor);
    this.addRule('markup', winners[MARKUP], exactMoney(exact.withMargin, currency));
    this.addRule('fee', winners[FEE], exactMoney(exact.withFee, currency));
    this.addRule('tax', winners[TAX], exactMoney(exact.withTax, currency));
    if (listPrice >= limit) return;
    if (exactMoney(exact.withTax, currency) !== this.money(grossPrice)) {
      this.steps.add('minorUnit', 'Rounded half up to the minor unit', this.money(grossPrice));
    }
    this.addRule('rounding', winners[ROUNDING], this.money(listPrice));
  }

  private addDiscounts(): void {
    const { winners } = this.plan;
    const { discounted, price } = this.result;
    for (const discount of this.discounts)
      this.addRule('discount', discount.rule, this.money(discount.price));
    if (discounted < (this.discounts.at(-1)?.price ?? 0)) {
      const description = 'Moved down to an allowed price, at most 2% of the regular price away';
      this.steps.add('discountRounding', description, this.money(discounted), winners[ROUNDING]);
    }
    if (price > discounted) {
      this.steps.add('discountFloor', 'Raised to stay above the floor', this.money(price), winners[FLOOR]);
    }
  }

  private addRule(step: StepName, rule: Rule, value: string | null, currency?: number): void {
    if (rule.setting) this.steps.add(step, describeEffect(rule.setting), value, rule, currency);
  }

  private money(minorUnits: number): string {
    return formatMinor(minorUnits, this.plan.currency);
  }
}

function exactMoney(tenThousandths: Fraction, currency: number): string {
  return formatFraction(times(tenThousandths, inverse(whole(10_000))), minorDigits(currency), SHOWN_DECIMALS);
}
