import type { Explanation } from '../../schemas/explanation.js';
import type { Setting } from '../../schemas/setting.js';
import { chooseRules } from './choose-rules.js';
import type { PricingInputs, ResultColumns, TermTable } from './columns.js';
import { applyDiscounts, type DiscountListener } from './discounts.js';
import { type AppliedDiscount, explain } from './explain.js';
import { calculateGross } from './gross.js';
import { ChannelMarkets } from './markets.js';
import { withoutSureLosers } from './prune.js';
import { calculateRegularPrices } from './regular-price.js';
import { Rule } from './rule.js';
import { NONE, RuleTable } from './rule-table.js';
import { BlockScan } from './scopes/block-scan.js';
import { type ChannelScopes, ScopeIndex } from './scopes/scope-index.js';
import { type Slice, slice } from './slice.js';

/** Raise it with any change that could give a stored price another result. */
export const PRICING_VERSION: number = 1;

/** Calculates prices under one revision of the rulebook. */
export class Pricer {
  readonly table: RuleTable;
  private readonly index: ScopeIndex;
  private readonly markets = new WeakMap<ChannelScopes, ChannelMarkets>();

  constructor(settings: readonly Setting[], terms: TermTable) {
    const compiled: Rule[] = [];
    for (const setting of settings) compiled.push(...Rule.byDepth(setting));
    this.table = new RuleTable(compiled);
    const { rules } = this.table;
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
    this.inspect(inputs, (priced) => priced.copyTo(results));
  }

  /** Prices a block, and shows each slice of it with all its steps. `visit` must not price or match. */
  inspect(inputs: PricingInputs, visit: (priced: Slice) => void): void {
    const scan = new BlockScan(this.index, inputs);
    scan.forEachSlice((from, to) => {
      this.calculate(inputs, scan, from, to);
      visit(slice);
    });
  }

  /** The slot must be live. */
  explain(inputs: PricingInputs, slot: number): Explanation {
    const { table } = this;
    const scan = new BlockScan(this.index, inputs);
    const discounts: AppliedDiscount[] = [];
    scan.find(slot, slot + 1);
    this.calculate(inputs, scan, slot, slot + 1, (_row, rule, price) => {
      discounts.push({ rule: table.rules[rule], price });
    });
    // The index leaves out rules that cannot win, and an explanation has to name them.
    const bySetting = new Map<number, Rule>();
    for (let scope = table.rules.length - 1; scope > NONE; scope--) {
      const rule = table.rules[scope];
      if (bySetting.has(rule.id) || !this.index.tests[scope].allowsChannel(inputs.channel)) continue;
      if (scan.isMatch(scope, slot)) bySetting.set(rule.id, rule);
    }
    const matches = [...bySetting.values()];
    return explain({ table, matches, discounts });
  }

  private calculate(
    inputs: PricingInputs,
    { channel }: BlockScan,
    from: number,
    to: number,
    listener?: DiscountListener,
  ): void {
    const { table } = this;
    const markets = this.markets.get(channel) ?? new ChannelMarkets(table, channel.universal);
    this.markets.set(channel, markets);
    slice.load(inputs, from, to);
    chooseRules(table, markets);
    calculateGross(table);
    calculateRegularPrices(table);
    applyDiscounts(table, listener);
  }
}
