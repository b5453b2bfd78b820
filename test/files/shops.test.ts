import t from 'tap';
import { read } from './support.js';

const OPTIONS = { channel: 'web', baseCurrency: 'USD' };

async function prices(lines: string[], options = {}) {
  const { changes, rejected, skippedRows } = await read(lines.join('\n'), { ...OPTIONS, ...options });
  const rows = changes.map((change) => [
    change.sku,
    change.basePrice,
    change.brand,
    change.categories,
    change.tags,
  ]);
  return { rows, rejected, skippedRows, changes };
}

for (const header of [
  'Handle,Title,Vendor,Product Category,Type,Tags,Option1 Value,Option2 Value,Variant SKU,Variant Price,Image Src',
  'URL handle,Title,Vendor,Product category,Type,Tags,Option1 value,Option2 value,SKU,Price,Product image URL',
]) {
  t.test(`reads Shopify's export that starts with ${header.split(',')[0]}`, async (t) => {
    const { rows, rejected, skippedRows } = await prices([
      header,
      'tee,Tee,Acme,Clothing > Tops,Shirts,"new, sale",S,Red,,10.00,1.jpg',
      "tee,,,,,,M,Red,'0042,12.00,",
      'tee,,,,,,,,,,2.jpg',
      'mug,Mug,,,Mugs,,Default Title,,,5,',
      'tee,,,,,,L,Red,,,',
    ]);
    t.strictSame(rows, [
      ['tee/S/Red', 100_000, 'Acme', ['Clothing > Tops'], ['new', 'sale']],
      ['0042', 120_000, 'Acme', ['Clothing > Tops'], ['new', 'sale']],
      ['mug', 50_000, null, ['Mugs'], null],
    ]);
    t.match(rejected, [{ row: 6, reason: 'basePrice is blank', sku: 'tee/L/Red' }]);
    t.equal(skippedRows, 1);
  });
}

t.test("reads WooCommerce's export", async (t) => {
  const { rows, rejected, skippedRows } = await prices([
    'ID,Type,SKU,"Sale price","Regular price",Categories,Tags,Brands,Parent',
    '1,variable,cap,,,"Hats > Caps, Gifts\\, small",wool,Acme,',
    '2,variable,,,,Socks,,,',
    '3,"simple, virtual",song,1,2,Music,,,',
    '4,variation,cap-red,,20,,,,cap',
    '5,variation,,,7,,,,id:2',
    '6,variation,orphan,,8,,,,id:99',
  ]);
  t.strictSame(rows, [
    ['song', 20_000, null, ['Music'], null],
    ['cap-red', 200_000, 'Acme', ['Hats > Caps', 'Gifts, small'], ['wool']],
    ['id:5', 70_000, null, ['Socks'], null],
    ['orphan', 80_000, undefined, undefined, undefined],
  ]);
  t.strictSame([rejected, skippedRows], [[], 2]);
});

t.test("reads Magento's export, and never takes a store view's price for the product's", async (t) => {
  const lines = [
    'sku,store_view_code,product_type,categories,price,additional_attributes',
    'A,,simple,"Root/Men,Root/Sale",52.000000,"color=Red,manufacturer=Acme, Inc.,size=S"',
    'A,fr,simple,,,',
    'A,ch,simple,,60.000000,',
    'B,,configurable,Root/Men,,',
  ];
  const { rows, rejected, skippedRows } = await prices(lines);
  t.strictSame(rows, [['A', 520_000, 'Acme, Inc.', ['Root/Men', 'Root/Sale'], undefined]]);
  t.match(rejected, [{ row: 4, reason: /channel:store_view_code/ }]);
  t.equal(skippedRows, 2);
  const byView = await prices(lines, { map: ['channel:store_view_code'] });
  t.match(byView.changes, [{ channel: 'web' }, { channel: 'ch', basePrice: 600_000, brand: 'Acme, Inc.' }]);
});
