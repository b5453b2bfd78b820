import { type Static, Type } from '@sinclair/typebox';
import { nullable } from './nullable.js';

const AmountInput = Type.Union([Type.String(), Type.Number()], {
  description: 'Before tax, in `baseCurrency`. At least 0 and under 10^11; kept to 4 decimals.',
});
const Currency = Type.String({ description: 'An ISO 4217 code.', examples: ['EUR'] });
const Texts = Type.Array(Type.String());

export const PriceChangeInput = Type.Object(
  {
    channel: Type.String({ description: 'A market or customer. It has no `:`.' }),
    sku: Type.String(),
    basePrice: Type.Optional(AmountInput),
    baseCurrency: Type.Optional(Currency),
    cost: Type.Optional(nullable(AmountInput)),
    brand: Type.Optional(nullable(Type.String())),
    categories: Type.Optional(nullable(Texts, 'Paths, such as `Shoes/Boots`.')),
    tags: Type.Optional(nullable(Texts)),
    deleted: Type.Optional(Type.Boolean({ description: 'Removes the price.' })),
    version: Type.Optional(
      nullable(Type.Integer({ minimum: 0 }), 'A change at or below the stored version is ignored.'),
    ),
  },
  {
    additionalProperties: false,
    description:
      'An absent field keeps its value and null clears it. A new price needs `basePrice` and `baseCurrency`.',
  },
);
export type PriceChangeInput = Static<typeof PriceChangeInput>;

/** A price's inputs, and what they come to under the rulebook. */
export const Price = Type.Object({
  channel: Type.String(),
  sku: Type.String(),
  basePrice: Type.String(),
  baseCurrency: Currency,
  cost: nullable(Type.String()),
  brand: nullable(Type.String()),
  categories: Texts,
  tags: Texts,
  version: nullable(Type.Integer(), "The sender's counter."),
  status: Type.Union([Type.Literal('priced'), Type.Literal('excluded'), Type.Literal('unpriced')]),
  price: nullable(Type.String(), 'What shoppers pay, in `currency`.'),
  regularPrice: nullable(Type.String(), 'The price before discounts.'),
  currency: Currency,
  priorPrice: Type.Optional(
    Type.String({ description: 'When discounted: the lowest price in the 30 days before the discounts.' }),
  ),
  reason: Type.Optional(Type.String({ description: 'Why the price is `unpriced`.' })),
  revision: Type.Integer({ description: 'The revision of the rulebook that it was last checked against.' }),
});
export type Price = Static<typeof Price>;

/** How to read a file that does not say so itself. */
export const FileOptions = Type.Object(
  {
    channel: Type.Optional(Type.String({ description: 'The channel of rows that name none.' })),
    baseCurrency: Type.Optional(Type.String({ description: 'The currency of rows that name none.' })),
    map: Type.Optional(
      Type.Array(Type.String(), {
        description: '`FIELD:HEADER` reads a field from that column. `FIELD:` leaves the field out.',
      }),
    ),
    decimal: Type.Optional(
      Type.String({ description: 'The decimal mark: `.` or `point`, `,` or `comma`.', examples: ['comma'] }),
    ),
    encoding: Type.Optional(
      Type.String({ description: 'The default is `utf-8`.', examples: ['windows-1252', 'utf-16le'] }),
    ),
    sheet: Type.Optional(Type.String({ description: "The name of a workbook's sheet." })),
  },
  { additionalProperties: false },
);
export type FileOptions = Static<typeof FileOptions>;

export const SettingsFileOptions = Type.Pick(FileOptions, ['decimal', 'encoding']);
export type SettingsFileOptions = Static<typeof SettingsFileOptions>;

export const ImportQuery = Type.Object(
  {
    ...FileOptions.properties,
    dryRun: Type.Optional(Type.Boolean({ description: 'Reports, and writes nothing.' })),
    replace: Type.Optional(
      Type.Boolean({ description: 'A full sync: removes the prices of `channel` that no row names.' }),
    ),
    confirm: Type.Optional(Type.Boolean({ description: 'Overrides the guard.' })),
  },
  { additionalProperties: false },
);
export type ImportQuery = Static<typeof ImportQuery>;

/** What a column can be read as. `category` is one path, and `categories` a list of them. */
export const COLUMN_FIELDS = [
  'channel',
  'sku',
  'basePrice',
  'baseCurrency',
  'cost',
  'brand',
  'category',
  'categories',
  'tags',
  'deleted',
  'version',
] as const;
export type ColumnField = (typeof COLUMN_FIELDS)[number];

export const FileInspection = Type.Object({
  format: Type.Union([
    Type.Literal('csv'),
    Type.Literal('xlsx'),
    Type.Literal('json'),
    Type.Literal('ndjson'),
  ]),
  shop: Type.Optional(Type.String({ description: '`Shopify`, `WooCommerce` or `Magento`, for its export.' })),
  sheets: Type.Optional(Type.Array(Type.String(), { description: "The names of a workbook's sheets." })),
  headers: Type.Array(Type.String(), { description: 'Empty for JSON and NDJSON, which have no columns.' }),
  rows: Type.Array(Texts, { description: 'The first rows under the header.' }),
  mapping: Type.Record(Type.String(), Type.String(), {
    description: 'For each field that an import would read, the header of its column.',
  }),
  ignoredColumns: Texts,
  problem: Type.Optional(Type.String({ description: 'Why an import with these options would be refused.' })),
});
export type FileInspection = Static<typeof FileInspection>;
