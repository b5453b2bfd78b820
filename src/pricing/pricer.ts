import type { Explanation } from '../../schemas/explanation.js';
import type { Setting } from '../../schemas/setting.js';
import { Calculation } from './calculation.js';
import { ChannelPlanner } from './channel-planner.js';
import { type PricingInputs, type ResultColumns, stateOf, type TermTable } from './columns.js';
import { explain } from './explain.js';
import type { Plan } from './plan.js';
import { rankAtDepth } from './precedence.js';
import { withoutSureLosers } from './prune.js';
import { byPrecedence, type Ranked, Rule } from './rule.js';
import { BlockScan } from './scopes/block-scan.js';
import { type ChannelScopes, ScopeIndex } from './scopes/scope-index.js';
import { NO_MATCH } from './scopes/scope-test.js';

/** Raise it with any change that could give a stored price another result. */
export const PRICING_VERSION: number = 1;

/** Calculates prices under one revision of the rulebook. */
export class Pricer {
  private readonly rules: readonly Rule[];
  private readonly index: ScopeIndex;
  private readonly planners = new WeakMap<ChannelScopes, ChannelPlanner>();

  constructor(settings: Iterable<Setting>, terms: TermTable) {
    const rules = Array.from(settings, (setting) => Rule.of(setting));
    this.rules = rules;
    this.index = new ScopeIndex(
      rules.map(({ selector }) => selector),
      terms,
      (candidates) => withoutSureLosers(rules, candidates),
    );
  }

  needsSkus(channel: string, vBucket: number): boolean {
    return this.index.namedSkus(channel, vBucket).length > 0;
  }

  /** Fills every slot of `results`, those of removed prices with zeros. */
  price(inputs: PricingInputs, results: ResultColumns): void {
    const block = this.open(inputs);
    const { calculation } = block;
    const { slots, baseCurrency } = inputs.attributes;
    const { state, price, regularPrice, discounts } = results;
    for (let slot = 0; slot < slots; slot++) {
      if (baseCurrency[slot] === 0) {
        state[slot] = price[slot] = regularPrice[slot] = discounts[slot] = 0;
        continue;
      }
      const { currency } = block.calculate(slot);
      state[slot] = stateOf(calculation.status, currency);
      price[slot] = calculation.price;
      regularPrice[slot] = calculation.regularPrice;
      discounts[slot] = calculation.discountHash;
    }
  }

  /** For calculating a block's prices one by one, with a view of how each came about. */
  open(inputs: PricingInputs): BlockPricer {
    const scan = new BlockScan(this.index, inputs);
    let planner = this.planners.get(scan.channel);
    if (!planner) {
      planner = new ChannelPlanner(
        this.rules,
        scan.channel.universal.map((scope) => this.rules[scope]),
      );
      this.planners.set(scan.channel, planner);
    }
    return new BlockPricer(inputs, scan, planner);
  }

  /** The slot must be live. */
  explain(inputs: PricingInputs, slot: number): Explanation {
    const block = this.open(inputs);
    const plan = block.calculate(slot);
    // The index leaves out rules that cannot win, and an explanation has to name them.
    const matches: Ranked[] = [];
    this.rules.forEach((rule, scope) => {
      if (!this.index.tests[scope].allowsChannel(inputs.channel)) return;
      const depth = block.scan.depthOf(scope, slot);
      if (depth !== NO_MATCH) matches.push({ rule, rank: rankAtDepth(rule.rank, depth) });
    });
    return explain({
      plan,
      currencyRule: block.planner.currencyRule,
      matches: matches.sort(byPrecedence),
      basePrice: inputs.amounts.basePrice[slot],
      cost: inputs.amounts.cost[slot],
    });
  }
}

export class BlockPricer {
  /** Of the price that was calculated last. */
  readonly calculation = new Calculation();

  constructor(
    private readonly inputs: PricingInputs,
    readonly scan: BlockScan,
    readonly planner: ChannelPlanner,
  ) {}

  /** Calculates a live price. The plan is good until the next price of this channel is calculated. */
  calculate(slot: number): Plan {
    const { attributes, amounts } = this.inputs;
    const end = this.scan.find(slot);
    const plan = this.planner.plan(attributes.baseCurrency[slot], this.scan.matches, end);
    this.calculation.run(plan, amounts.basePrice[slot], amounts.cost[slot]);
    return plan;
  }
}
