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
import { byPrecedence, type Ranked, Rule } from './rule.js';
import { RuleTable } from './rule-table.js';
import { BlockScan } from './scopes/block-scan.js';
import { matchOf, type RowList } from './scopes/matches.js';
import { type ChannelScopes, ScopeIndex } from './scopes/scope-index.js';
import { NO_MATCH } from './scopes/scope-test.js';
import { Slice } from './slice.js';

/** Raise it with any change that could give a stored price another result. */
export const PRICING_VERSION: number = 1;

/** Pricing never waits, so one slice serves all the pricers of a thread. */
const slice = new Slice();

/** Calculates prices under one revision of the rulebook. */
export class Pricer {
  readonly table: RuleTable;
  private readonly index: ScopeIndex;
  private readonly markets = new WeakMap<ChannelScopes, ChannelMarkets>();

  constructor(settings: Iterable<Setting>, terms: TermTable) {
    this.table = new RuleTable(Array.from(settings, (setting) => Rule.of(setting)));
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
    scan.forEachSlice((from, to, matches) => {
      this.calculate(inputs, scan, from, to, matches);
      visit(slice);
    });
  }

  /** The slot must be live. */
  explain(inputs: PricingInputs, slot: number): Explanation {
    const { table } = this;
    const scan = new BlockScan(this.index, inputs);
    const discounts: AppliedDiscount[] = [];
    this.calculate(inputs, scan, slot, slot + 1, scan.find(slot, slot + 1), (_row, rule, price) => {
      discounts.push({ rule: table.rules[rule], price });
    });
    // The index leaves out rules that cannot win, and an explanation has to name them.
    const matches: Ranked[] = [];
    for (let scope = 1; scope < table.rules.length; scope++) {
      const depth = this.index.tests[scope].allowsChannel(inputs.channel)
        ? scan.depthOf(scope, slot)
        : NO_MATCH;
      if (depth !== NO_MATCH) matches.push(table.ranked(matchOf(scope, depth)));
    }
    matches.sort(byPrecedence);
    const { basePrice, cost } = inputs.amounts;
    return explain({ slice, table, matches, discounts, basePrice: basePrice[slot], cost: cost[slot] });
  }

  private calculate(
    { attributes, amounts }: PricingInputs,
    { channel }: BlockScan,
    from: number,
    to: number,
    matches: RowList,
    listener?: DiscountListener,
  ): void {
    const { table } = this;
    const markets = this.markets.get(channel) ?? new ChannelMarkets(table, channel.universal);
    this.markets.set(channel, markets);
    slice.from = from;
    slice.rows = to - from;
    chooseRules(slice, table, markets, attributes.baseCurrency, matches);
    calculateGross(slice, table, amounts.basePrice, amounts.cost);
    calculateRegularPrices(slice, table);
    applyDiscounts(slice, table, listener);
  }
}
