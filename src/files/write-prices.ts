import { type Block, NO_VERSION, type SkuColumn } from '../catalog/block.js';
import {
  currencyOfState,
  NO_COST,
  PRICED,
  statusOfState,
  type TermLists,
  type TermTable,
  UNPRICED,
} from '../pricing/columns.js';
import { currencyCode, minorDigits } from '../pricing/currency.js';
import { AMOUNT_DIGITS } from '../pricing/decimal.js';
import { ByteWriter } from './byte-writer.js';
import {
  EXPORT_COLUMNS,
  type ExportColumn,
  type ExportFormat,
  SYNTAXES,
  type Syntax,
} from './export-formats.js';
import { showsPriorPrice, statusName, termsOf, unpricedReason } from './price-of.js';

const FLUSH_BYTES = 128 * 1024;
const CACHED_TEXTS = 200_000;
const COMMA = 44;
/** 1 for the bytes that neither format escapes, wherever they stand in a SKU. */
const PLAIN_BYTES = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[\w ./:#-]/.test(String.fromCharCode(byte))),
);
const HYPHEN = 45;

/** The bytes for each number, made once. */
function encoder<Bytes extends Buffer | null>(encode: (id: number) => Bytes): (id: number) => Bytes {
  const cache = new Map<number, Bytes>();
  return (id) => {
    let bytes = cache.get(id);
    if (bytes === undefined) {
      if (cache.size >= CACHED_TEXTS) cache.clear();
      bytes = encode(id);
      cache.set(id, bytes);
    }
    return bytes;
  };
}

/** Writes what `priceOf` gives, straight from the columns: several times faster than through objects. */
function rowWriter(
  syntax: Syntax,
  terms: TermTable,
  out: ByteWriter,
): (block: Block, slots: readonly number[]) => void {
  const lead = Object.fromEntries(
    EXPORT_COLUMNS.map((column) => [column, Buffer.from(syntax.lead(column))]),
  ) as Record<ExportColumn, Buffer>;
  const { quote, none, omitted, listOpen, listClose, listQuote, end } = {
    quote: Buffer.from(syntax.quote),
    none: Buffer.from(syntax.none),
    omitted: Buffer.from(syntax.omitted),
    listOpen: Buffer.from(syntax.listOpen),
    listClose: Buffer.from(syntax.listClose),
    listQuote: Buffer.from(syntax.listQuote),
    end: Buffer.from(syntax.end),
  };
  const field = (column: ExportColumn, text: string): string => syntax.lead(column) + syntax.text(text);
  const baseCurrencyField = encoder((currency) =>
    Buffer.from(field('baseCurrency', currencyCode(currency)) + syntax.lead('cost')),
  );
  const brandField = encoder((id) =>
    Buffer.from(id === 0 ? syntax.lead('brand') + syntax.none : field('brand', terms.text(id))),
  );
  const statusField = encoder((status) =>
    Buffer.from(field('status', statusName(status)) + syntax.lead('price')),
  );
  const currencyField = encoder((currency) => Buffer.from(field('currency', currencyCode(currency))));
  const plainItem = encoder((id) => {
    const item = syntax.plainItem(terms.text(id));
    return item === undefined ? null : Buffer.from(item);
  });

  function amount(isPresent: boolean, units: number, decimals: number, leastDecimals: number): void {
    if (!isPresent) {
      out.bytes(none);
      return;
    }
    out.bytes(quote);
    out.decimal(units, decimals, leastDecimals);
    out.bytes(quote);
  }

  function sku(skus: SkuColumn, slot: number): void {
    const { bytes, starts } = skus;
    let plain = bytes[starts[slot]] === HYPHEN ? 0 : 1;
    for (let at = starts[slot]; at < starts[slot + 1]; at++) plain &= PLAIN_BYTES[bytes[at]];
    if (plain === 0) {
      out.text(syntax.text(skus.at(slot)));
      return;
    }
    out.bytes(quote);
    out.range(bytes, starts[slot], starts[slot + 1]);
    out.bytes(quote);
  }

  function list(lists: TermLists, slot: number): void {
    const from = lists.starts[slot];
    const to = lists.starts[slot + 1];
    const start = out.length;
    out.bytes(listOpen);
    if (to - from > 1) out.bytes(listQuote);
    for (let at = from; at < to; at++) {
      const item = plainItem(lists.ids[at]);
      if (item === null) {
        out.length = start;
        out.text(syntax.list(termsOf(lists, slot, terms)));
        return;
      }
      if (at > from) out.byte(COMMA);
      out.bytes(item);
    }
    if (to - from > 1) out.bytes(listQuote);
    out.bytes(listClose);
  }

  function inputs({ skus, attributes, amounts }: Block, slot: number): void {
    const digits = minorDigits(attributes.baseCurrency[slot]);
    sku(skus, slot);
    out.bytes(lead.basePrice);
    amount(true, amounts.basePrice[slot], AMOUNT_DIGITS, digits);
    out.bytes(baseCurrencyField(attributes.baseCurrency[slot]));
    amount(amounts.cost[slot] !== NO_COST, amounts.cost[slot], AMOUNT_DIGITS, digits);
    out.bytes(brandField(attributes.brand[slot]));
    out.bytes(lead.categories);
    list(attributes.categories, slot);
    out.bytes(lead.tags);
    list(attributes.tags, slot);
    out.bytes(lead.version);
    if (amounts.version[slot] === NO_VERSION) out.bytes(none);
    else out.decimal(amounts.version[slot], 0, 0);
  }

  function outputs(block: Block, slot: number): void {
    const { results } = block;
    const status = statusOfState(results.state[slot]);
    const currency = currencyOfState(results.state[slot]);
    const digits = minorDigits(currency);
    out.bytes(statusField(status));
    amount(status === PRICED, results.price[slot], digits, digits);
    out.bytes(lead.regularPrice);
    amount(status === PRICED, results.regularPrice[slot], digits, digits);
    out.bytes(currencyField(currency));
    if (showsPriorPrice(block, slot)) {
      out.bytes(lead.priorPrice);
      amount(true, results.priorPrice[slot], digits, digits);
    } else out.bytes(omitted);
    if (status === UNPRICED)
      out.text(field('reason', unpricedReason(block.attributes.baseCurrency[slot], currency)));
    else out.bytes(omitted);
  }

  return (block, slots) => {
    const start = Buffer.from(field('channel', block.channel) + syntax.lead('sku'));
    for (const slot of slots) {
      out.bytes(start);
      inputs(block, slot);
      outputs(block, slot);
      out.bytes(end);
    }
  };
}

/** Whole prices as a file that imports back unchanged. */
export async function* writePrices(
  format: ExportFormat,
  parts: AsyncIterable<{ block: Block; slots: readonly number[] }>,
  terms: TermTable,
): AsyncGenerator<Buffer> {
  const out = new ByteWriter();
  const write = rowWriter(SYNTAXES[format], terms, out);
  out.text(SYNTAXES[format].header);
  for await (const { block, slots } of parts) {
    write(block, slots);
    if (out.length >= FLUSH_BYTES) yield out.take();
  }
  if (out.length > 0) yield out.take();
}
