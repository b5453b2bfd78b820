/** The stated limits. docs/api.md lists them for users. */
export const LIMITS = {
  channels: 1000,
  pricesPerChannel: 50_000_000,
  /** `channel::sku` in UTF-8. */
  keyBytes: 240,
  /** Characters in a brand, a tag or a category path. */
  termLength: 500,
  /** Distinct brands, tags and category paths in the whole catalogue. */
  terms: 4_000_000,
  /** Tags of one price, and likewise its categories. */
  termsPerPrice: 250,
  /** One CSV row, NDJSON line or element of a JSON array. */
  rowBytes: 1024 * 1024,
  /** A JSON body. CSV and NDJSON streams have no limit. */
  bodyBytes: 64 * 1024 * 1024,
  /** Values under one key of a scope. */
  scopeValues: 200_000,
  /** Settings in the rulebook, and so in one batch. */
  settings: 250_000,
  /** Scheduled and active ones. */
  campaigns: 10_000,
  /** Items in one page of a list. */
  listItems: 10_000,
  /** Rejected rows that one reply lists. It counts them all. */
  listedErrors: 10_000,
} as const;
