import {
  amountOf,
  type Catalogue,
  channelName,
  type GeneratedPrice,
  indexOf,
  priceAt,
  productOf,
  sizeOf,
  skuOf,
} from '../cli/demo/catalogue.js';
import { drawBelow } from '../cli/demo/random.js';
import type { Setting, SettingInput } from '../schemas/setting.js';
import { exactPrice } from '../test/support/exact-price.js';

/** What a system under test holds for one price. */
export interface Outcome {
  status: string;
  price: string | null;
  regularPrice: string | null;
  currency: string;
}

const COMPARED = ['status', 'price', 'regularPrice', 'currency'] as const;
const SAMPLE_SIZE = 2000;

/** Under which values a setting is filed: those of its scope's most selective key. */
function filingKeys({ scope }: Setting): string[] {
  const key = (['sku', 'brand', 'category', 'channel'] as const).find((name) => scope[name] !== undefined);
  return key ? [scope[key] ?? []].flat().map((value) => `${key} ${value}`) : ['all'];
}

function lookupKeys({ sku, brand, channel, categories }: GeneratedPrice): string[] {
  const paths = categories[0]
    .split('/')
    .map((_, depth, parts) => `category ${parts.slice(0, depth + 1).join('/')}`);
  return ['all', `sku ${sku}`, `brand ${brand}`, `channel ${channel}`, ...paths];
}

/** The benchmark's own record of what it sent, from which every price follows by the exact calculation. */
export class Expected {
  readonly catalogue: Catalogue;
  readonly #settings = new Map<number, Setting>();
  /** Zero where a price has its generated base price. */
  #baseCents: Int32Array | undefined;
  #filed: Map<string, Setting[]> | undefined;
  #samples = 0;

  constructor(catalogue: Catalogue, settings: SettingInput[] = []) {
    this.catalogue = catalogue;
    for (const [place, setting] of settings.entries()) this.putSetting(place + 1, setting);
  }

  /** The benchmark writes every decimal as a string, so what it sends is also what is stored. */
  putSetting(id: number, setting: SettingInput): void {
    this.#settings.set(id, { ...setting, id } as Setting);
    this.#filed = undefined;
  }

  removeSetting(id: number): void {
    this.#settings.delete(id);
    this.#filed = undefined;
  }

  /** Records a base price within 20% of the generated one, which the guard accepts, and returns the change. */
  changeBasePrice(index: number, serial: number): { channel: string; sku: string; basePrice: string } {
    const { catalogue } = this;
    const product = index % catalogue.products;
    const cents = Math.round(
      (productOf(catalogue, product).baseCents * (800 + drawBelow(401, 100, serial))) / 1000,
    );
    this.#baseCents ??= new Int32Array(sizeOf(catalogue));
    this.#baseCents[index] = cents;
    const channel = channelName(Math.floor(index / catalogue.products));
    return { channel, sku: skuOf(catalogue, product), basePrice: amountOf(cents) };
  }

  /** Other random prices at each call, and the first ones that settings name by SKU. */
  sample(): number[] {
    const stream = 1000 + this.#samples++;
    const size = sizeOf(this.catalogue);
    const count = Math.min(SAMPLE_SIZE, 100 + Math.ceil(size / 200));
    const random = Array.from({ length: count }, (_, place) => drawBelow(size, stream, place));
    return [...new Set([...random, ...this.#namedBySku().slice(0, count / 10)])];
  }

  #namedBySku(): number[] {
    return [...this.#settings.values()].flatMap(({ scope: { channel, sku } }) =>
      typeof channel === 'string' && typeof sku === 'string' ? indexOf(this.catalogue, channel, sku) : [],
    );
  }

  outcomeAt(index: number): Outcome {
    const price = priceAt(this.catalogue, index);
    const cents = this.#baseCents?.[index];
    const filed = this.#filedSettings();
    const candidates = lookupKeys(price).flatMap((key) => filed.get(key) ?? []);
    return exactPrice(cents ? { ...price, basePrice: amountOf(cents) } : price, candidates);
  }

  /** Throws unless the outcome is the exact one. */
  check(index: number, actual: Outcome | undefined): void {
    const exact = this.outcomeAt(index);
    if (COMPARED.every((field) => actual?.[field] === exact[field])) return;
    const { channel, sku } = priceAt(this.catalogue, index);
    const [found, wanted] = [actual, exact].map((outcome) => JSON.stringify(outcome, [...COMPARED]));
    throw new Error(`${channel}::${sku} is ${found ?? 'missing'}, but the exact calculation gives ${wanted}`);
  }

  #filedSettings(): Map<string, Setting[]> {
    if (this.#filed) return this.#filed;
    const filed = new Map<string, Setting[]>();
    for (const setting of this.#settings.values()) {
      for (const key of filingKeys(setting)) {
        const shelf = filed.get(key);
        if (shelf) shelf.push(setting);
        else filed.set(key, [setting]);
      }
    }
    this.#filed = filed;
    return filed;
  }
}
