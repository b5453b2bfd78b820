import { LRUCache } from 'lru-cache';
import type { ColumnField } from '../../schemas/price.js';
import { RowFault } from './fields.js';
import { detached } from './memoize.js';
import { type Cell, isBlank, textOf } from './table.js';

/** The position of each field's column, or -1. */
export type Columns = Record<ColumnField, number>;

/** Fills a row in, or answers false if it is no price. An undefined cell leaves its field as it is. */
export type CompleteRow = (cells: (Cell | undefined)[]) => boolean;

/** A shop system whose product export needs more than its columns matched. Names are header keys. */
export interface Shop {
  name: string;
  wrote(keys: string[]): boolean;
  aliases: Partial<Record<ColumnField, string[]>>;
  completer(keys: string[], columns: Columns): CompleteRow;
}

const REMEMBERED_PRODUCTS = 200_000;

function text(cell: Cell | undefined): string {
  return textOf(cell ?? '').trim();
}

/** Variants take their brand, categories and tags from their product's row. */
class Products {
  readonly #inherited = new LRUCache<string, Cell[]>({ max: REMEMBERED_PRODUCTS });
  readonly #columns: number[];

  constructor({ brand, category, categories, tags }: Columns) {
    this.#columns = [brand, category, categories, tags].filter((column) => column >= 0);
  }

  remember(key: string, cells: (Cell | undefined)[]): void {
    this.#inherited.set(detached(key), detached(this.#columns.map((column) => cells[column] ?? '')));
  }

  inherit(key: string, cells: (Cell | undefined)[]): void {
    const product = this.#inherited.get(key);
    this.#columns.forEach((column, at) => {
      if (isBlank(cells[column])) cells[column] = product?.[at];
    });
  }
}

const shopify: Shop = {
  name: 'Shopify',
  wrote: (keys) =>
    (keys.includes('handle') || keys.includes('urlhandle')) &&
    (keys.includes('variantprice') || keys.includes('option1value')),
  aliases: {
    sku: ['variantsku'],
    basePrice: ['variantprice'],
    cost: ['costperitem'],
    category: ['productcategory', 'type'],
  },
  completer(keys, columns) {
    const handle = Math.max(keys.indexOf('handle'), keys.indexOf('urlhandle'));
    const options = ['option1value', 'option2value', 'option3value'].map((key) => keys.indexOf(key));
    const title = keys.indexOf('title');
    const type = keys[columns.category] === 'productcategory' ? keys.indexOf('type') : -1;
    const products = new Products(columns);
    let previous = '';
    return (cells) => {
      const product = text(cells[handle]);
      if (type >= 0 && isBlank(cells[columns.category])) cells[columns.category] = cells[type];
      const isFirst = title < 0 ? product !== previous : !isBlank(cells[title]);
      if (isFirst) products.remember(product, cells);
      else products.inherit(product, cells);
      previous = product;
      const values = options.map((column) => text(cells[column])).filter((value) => value !== '');
      // Shopify puts an apostrophe before a SKU of digits, to keep its zeros in a spreadsheet.
      const sku = text(cells[columns.sku]).replace(/^'(?=\d)/, '');
      if (sku === '' && values.length === 0 && isBlank(cells[columns.basePrice])) return false;
      const variant = values.filter((value) => value !== 'Default Title');
      cells[columns.sku] = sku === '' && product !== '' ? [product, ...variant].join('/') : sku;
      return true;
    };
  },
};

const wooCommerce: Shop = {
  name: 'WooCommerce',
  wrote: (keys) => keys.includes('regularprice') && !keys.includes('baseprice') && !keys.includes('price'),
  aliases: { basePrice: ['regularprice'], cost: ['costofgoods'], brand: ['brands'] },
  completer(keys, columns) {
    const [id, type, parent] = ['id', 'type', 'parent'].map((key) => keys.indexOf(key));
    const products = new Products(columns);
    return (cells) => {
      // The export itself names a product without a SKU this way, in the Parent column.
      const byId = isBlank(cells[id]) ? '' : `id:${text(cells[id])}`;
      if (isBlank(cells[columns.sku])) cells[columns.sku] = byId;
      if (!isBlank(cells[parent])) products.inherit(text(cells[parent]), cells);
      if (!/variable|grouped/i.test(text(cells[type]))) return true;
      for (const key of [byId, text(cells[columns.sku])]) products.remember(key, cells);
      return !isBlank(cells[columns.basePrice]);
    };
  },
};

const magento: Shop = {
  name: 'Magento',
  wrote: (keys) => keys.includes('storeviewcode') && keys.includes('producttype'),
  aliases: { brand: ['manufacturer', 'additionalattributes'] },
  completer(keys, columns) {
    const [view, type] = ['storeviewcode', 'producttype'].map((key) => keys.indexOf(key));
    const brandIsAttribute = keys[columns.brand] === 'additionalattributes';
    const products = new Products(columns);
    return (cells) => {
      if (brandIsAttribute) {
        const attribute = /(?:^|,)(?:manufacturer|brand)=("?)(.*?)\1(?=,\w+=|$)/.exec(
          text(cells[columns.brand]),
        );
        cells[columns.brand] = attribute?.[2];
      }
      const hasPrice = !isBlank(cells[columns.basePrice]);
      const sku = text(cells[columns.sku]);
      if (isBlank(cells[view])) {
        if (columns.channel === view) products.remember(sku, cells);
        return hasPrice || !/configurable|grouped|bundle/.test(text(cells[type]));
      }
      // A store view's row holds only what differs from the product's own row.
      if (hasPrice && columns.channel !== view) {
        throw new RowFault('the price is for one store view: set the option map to channel:store_view_code');
      }
      products.inherit(sku, cells);
      return hasPrice;
    };
  },
};

export function shopOf(keys: string[]): Shop | undefined {
  return [shopify, wooCommerce, magento].find((shop) => shop.wrote(keys));
}
