import type { AttributeColumns, TermLists } from '../columns.js';
import type { Conditions, Selector } from '../selector.js';
import type { FoldedTerms } from './folded-terms.js';

export type TermKey = 'brand' | 'category' | 'tag';

/** Most selective first. */
const ANCHOR_KEYS = ['sku', 'brand', 'category', 'tag'] as const;

/** Most lists have one value, and a set for each of those would be most of a large rulebook's memory. */
class Values<Value> {
  private readonly first: Value;
  private readonly set: Set<Value> | undefined;

  constructor(readonly list: readonly Value[]) {
    this.first = list[0];
    this.set = list.length === 1 ? undefined : new Set(list);
  }

  has(value: Value): boolean {
    return this.set === undefined ? value === this.first : this.set.has(value);
  }
}

class CodedConditions {
  readonly channel: Values<string> | undefined;
  readonly sku: Values<string> | undefined;
  readonly brand: Values<number> | undefined;
  readonly category: Values<number> | undefined;
  readonly tag: Values<number> | undefined;

  constructor({ channel, sku, brand, category, tag }: Conditions, terms: FoldedTerms) {
    const coded = (texts: string[]): Values<number> =>
      new Values(texts.map((text) => terms.codeOfText(text)));
    this.channel = channel && new Values(channel);
    this.sku = sku && new Values(sku);
    this.brand = brand && coded(brand);
    this.category = category && coded(category);
    this.tag = tag && coded(tag);
  }
}

const TESTS = new WeakMap<Selector, ScopeTest>();

/** Decides whether a selector matches a price. Everything else in this folder only spares calls of it. */
export class ScopeTest extends CodedConditions {
  readonly except: CodedConditions | undefined;
  /** The key that it is indexed under, if it names more than channels. */
  readonly anchor: (typeof ANCHOR_KEYS)[number] | undefined;
  readonly exceptsTerms: boolean;
  /** Whether a price may still fail to match, given its channel and a value under the anchor. */
  readonly isCompound: boolean;
  /** A category or tag besides the anchor that every match carries, or 0. */
  readonly requiredCode: number;

  private constructor(
    readonly selector: Selector,
    private readonly terms: FoldedTerms,
  ) {
    super(selector, terms);
    this.except = selector.except && new CodedConditions(selector.except, terms);
    const [anchor, ...others] = ANCHOR_KEYS.filter((key) => selector[key]);
    this.anchor = anchor;
    this.exceptsTerms = Boolean(this.except?.brand ?? this.except?.category ?? this.except?.tag);
    this.isCompound = others.length > 0 || this.exceptsTerms || this.except?.sku !== undefined;
    const required = others.map((key) => (key === 'category' || key === 'tag' ? this[key]?.list : undefined));
    this.requiredCode = required.find((list) => list?.length === 1)?.[0] ?? 0;
  }

  static of(selector: Selector, terms: FoldedTerms): ScopeTest {
    let test = TESTS.get(selector);
    if (test?.terms !== terms) {
      test = new ScopeTest(selector, terms);
      TESTS.set(selector, test);
    }
    return test;
  }

  allowsChannel(channel: string): boolean {
    return (this.channel?.has(channel) ?? true) && !this.except?.channel?.has(channel);
  }

  /** For a price in an allowed channel. `sku` may be left out where the scope does not name it. */
  matches(attributes: AttributeColumns, slot: number, sku: string | undefined): boolean {
    if (this.sku && (sku === undefined || !this.sku.has(sku))) return false;
    if (this.brand && !this.brand.has(this.terms.code(attributes.brand[slot]))) return false;
    if (this.tag && !this.hasTag(this.tag, attributes.tags, slot)) return false;
    if (this.category && !this.isUnder(this.category, attributes.categories, slot)) return false;
    return !(this.except && this.isExcepted(this.except, attributes, slot, sku));
  }

  private isExcepted(
    except: CodedConditions,
    attributes: AttributeColumns,
    slot: number,
    sku: string | undefined,
  ): boolean {
    if (except.sku && sku !== undefined && except.sku.has(sku)) return true;
    if (except.brand?.has(this.terms.code(attributes.brand[slot]))) return true;
    if (except.tag && this.hasTag(except.tag, attributes.tags, slot)) return true;
    return except.category !== undefined && this.isUnder(except.category, attributes.categories, slot);
  }

  private hasTag(tags: Values<number>, { starts, ids }: TermLists, slot: number): boolean {
    for (let at = starts[slot]; at < starts[slot + 1]; at++) {
      if (tags.has(this.terms.code(ids[at]))) return true;
    }
    return false;
  }

  private isUnder(paths: Values<number>, { starts, ids }: TermLists, slot: number): boolean {
    for (let at = starts[slot]; at < starts[slot + 1]; at++) {
      const lineage = this.terms.lineage(ids[at]);
      for (let depth = 0; depth < lineage.length; depth++) if (paths.has(lineage[depth])) return true;
    }
    return false;
  }
}
