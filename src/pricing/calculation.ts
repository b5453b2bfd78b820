import { allowedAbove, allowedBelow, roundToAllowed } from './allowed-prices.js';
import { EXCLUDED, NO_COST, PRICED, UNPRICED } from './columns.js';
import { afterDiscount, winningDiscount } from './discounts.js';
import { gross } from './gross.js';
import type { Plan } from './plan.js';
import { EXCLUSION, FIXED_PRICE, FLOOR, MARKUP, NO_RULE, ROUNDING, type Rule } from './rule.js';

/** A discounted price takes the allowed price below it where that is at most 2% of the regular price away. */
const ENDING_REACH = 50;

/**
 * The steps that turn a plan and a price's amounts into its result. It keeps the value after each, in
 * minor units, which is what explanations and previews read. One instance serves many prices in turn.
 */
export class Calculation {
  status: number = PRICED;
  /** 0 unless priced. */
  regularPrice = 0;
  price = 0;
  /** See `ResultColumns.discounts`. */
  discountHash = 0;

  /* The rest is set only where the calculation got as far as that step. */
  grossPrice = 0;
  /** The fixed price, or else the gross price moved to an allowed one. */
  listPrice = 0;
  /** What the floor demands, or 0. */
  least = 0;
  /** After the discounts and their ending, before the floor. */
  discounted = 0;
  private endsInSalePrice = false;

  /** `onDiscount` is told of each discount that is tried, and of the price after it. */
  constructor(private readonly onDiscount?: (discount: Rule, price: number) => void) {}

  run(plan: Plan, basePrice: number, cost: number): void {
    const { winners, conversion } = plan;
    const fixed = winners[FIXED_PRICE];
    if (winners[EXCLUSION] !== NO_RULE) this.stop(EXCLUDED, 0);
    else if (fixed.isFinal) this.stop(PRICED, fixed.amount);
    else if (conversion === undefined) this.stop(UNPRICED, 0);
    else {
      const floor = winners[FLOOR];
      const rounding = winners[ROUNDING];
      this.least =
        floor === NO_RULE || cost === NO_COST ? 0 : gross(plan, cost, conversion, floor.factor, true);
      if (fixed === NO_RULE) {
        this.grossPrice = gross(plan, basePrice, conversion, winners[MARKUP].factor, false);
        this.listPrice = roundToAllowed(rounding, this.grossPrice);
      } else this.listPrice = fixed.amount;
      const regularPrice = this.lift(rounding, this.listPrice);
      if (regularPrice >= plan.limit) this.stop(UNPRICED, 0);
      else {
        this.stop(PRICED, regularPrice);
        if (plan.discountCount > 0 || plan.stacked.length > 0) this.applyDiscounts(plan, rounding);
      }
    }
  }

  private stop(status: number, price: number): void {
    this.status = status;
    this.regularPrice = price;
    this.discounted = price;
    this.price = price;
    this.discountHash = 0;
  }

  private lift(rounding: Rule, price: number): number {
    return price < this.least ? allowedAbove(rounding, this.least) : price;
  }

  private applyDiscounts(plan: Plan, rounding: Rule): void {
    const { regularPrice } = this;
    const { stacked } = plan;
    if (plan.discountCount > 0) this.applyDiscount(winningDiscount(plan, regularPrice));
    for (let at = 0; at < stacked.length; at++) this.applyDiscount(stacked[at].rule);
    if (this.discounted === regularPrice) return;
    if (!this.endsInSalePrice) {
      const below = allowedBelow(rounding, this.discounted);
      if (below > 0 && (this.discounted - below) * ENDING_REACH <= regularPrice) this.discounted = below;
    }
    this.price = Math.min(regularPrice, this.lift(rounding, this.discounted));
    this.discountHash = this.price < regularPrice ? this.discountHash & 0x7fffffff || 1 : 0;
  }

  private applyDiscount(discount: Rule): void {
    const price = afterDiscount(discount, this.discounted);
    this.onDiscount?.(discount, price);
    if (price === this.discounted) return;
    this.discounted = price;
    this.endsInSalePrice = discount.discountKind === 'salePrice';
    this.discountHash = (this.discountHash + discount.hash) | 0;
  }
}
