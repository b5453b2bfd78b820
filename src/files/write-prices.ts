import { type Block, NO_VERSION, type SkuColumn } from '../catalog/block.js';
import {
  currencyOfState,
  NO_COST,
  PRICED,
  statusName,
  statusOfState,
  type TermLists,
  type TermTable,
  UNPRICED,
} from '../pricing/columns.js';
import { currencyCode, minorDigits } from '../pricing/currency.js';
import { AMOUNT_DIGITS } from '../pricing/decimal.js';
import { ByteWriter, type Phrase, phraseOf } from './byte-writer.js';
import {
  EXPORT_COLUMNS,
  type ExportColumn,
  type ExportFormat,
  SYNTAXES,
  type Syntax,
} from './export-formats.js';
import { showsPriorPrice, termsOf, unpricedReason } from './price-of.js';

const FLUSH_BYTES = 128 * 1024;
const CACHED_TEXTS = 32_768;
const COMMA = 44;
/** 1 for the bytes that neither format escapes, wherever they stand in a SKU. */
const PLAIN_BYTES = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[\w ./:#-]/.test(String.fromCharCode(byte))),
);
const HYPHEN = 45;

/** The phrase for each number, kept until another number takes its cell. */
function encoder<Bytes extends Phrase | null>(encode: (id: number) => Bytes): (id: number) => Bytes {
  const ids = new Int32Array(CACHED_TEXTS).fill(-1);
  const phrases = new Array<Bytes>(CACHED_TEXTS);
  return (id) => {
    const cell = id % CACHED_TEXTS;
    if (ids[cell] !== id) {
      ids[cell] = id;
      phrases[cell] = encode(id);
    }
    return phrases[cell];
  };
}

/** Writes what `priceOf` gives, straight from the columns: several times faster than through objects. */
function rowWriter(
  syntax: Syntax,
  terms: TermTable,
  out: ByteWriter,
): (block: Block, slots: readonly number[]) => void {
  const lead = Object.fromEntries(
    EXPORT_COLUMNS.map((column) => [column, phraseOf(syntax.lead(column))]),
  ) as Record<ExportColumn, Phrase>;
  const [quote, none, omitted, end] = [syntax.quote, syntax.none, syntax.omitted, syntax.end].map(phraseOf);
  const [listOpen, listClose, listQuote] = [syntax.listOpen, syntax.listClose, syntax.listQuote].map(
    phraseOf,
  );
  const field = (column: ExportColumn, text: string): string => syntax.lead(column) + syntax.text(text);
  const baseCurrencyField = encoder((currency) =>
    phraseOf(field('baseCurrency', currencyCode(currency)) + syntax.lead('cost')),
  );
  const brandField = encoder((id) =>
    phraseOf(id === 0 ? syntax.lead('brand') + syntax.none : field('brand', terms.text(id))),
  );
  const statusField = encoder((status) =>
    phraseOf(field('status', statusName(status)) + syntax.lead('price')),
  );
  const currencyField = encoder((currency) => phraseOf(field('currency', currencyCode(currency))));
  const plainItem = encoder((id) => {
    const item = syntax.plainItem(terms.text(id));
    return item === undefined ? null : phraseOf(item);
  });

  function amount(isPresent: boolean, units: number, decimals: number, leastDecimals: number): void {
    if (!isPresent) {
      out.phrase(none);
      return;
    }
    out.phrase(quote);
    out.decimal(units, decimals, leastDecimals);
    out.phrase(quote);
  }

  function sku(skus: SkuColumn, slot: number): void {
    const { bytes, starts } = skus;
    let plain = bytes[starts[slot]] === HYPHEN ? 0 : 1;
    for (let at = starts[slot]; at < starts[slot + 1]; at++) plain &= PLAIN_BYTES[bytes[at]];
    if (plain === 0) {
      out.text(syntax.text(skus.at(slot)));
      return;
    }
    out.phrase(quote);
    out.range(bytes, starts[slot], starts[slot + 1]);
    out.phrase(quote);
  }

  function list(lists: TermLists, slot: number): void {
    const from = lists.starts[slot];
    const to = lists.starts[slot + 1];
    const start = out.length;
    out.phrase(listOpen);
    if (to - from > 1) out.phrase(listQuote);
    for (let at = from; at < to; at++) {
      const item = plainItem(lists.ids[at]);
      if (item === null) {
        out.length = start;
        out.text(syntax.list(termsOf(lists, slot, terms)));
        return;
      }
      if (at > from) out.byte(COMMA);
      out.phrase(item);
    }
    if (to - from > 1) out.phrase(listQuote);
    out.phrase(listClose);
  }

  function inputs({ skus, attributes, amounts }: Block, slot: number): void {
    const digits = minorDigits(attributes.baseCurrency[slot]);
    sku(skus, slot);
    out.phrase(lead.basePrice);
    amount(true, amounts.basePrice[slot], AMOUNT_DIGITS, digits);
    out.phrase(baseCurrencyField(attributes.baseCurrency[slot]));
    amount(amounts.cost[slot] !== NO_COST, amounts.cost[slot], AMOUNT_DIGITS, digits);
    out.phrase(brandField(attributes.brand[slot]));
    out.phrase(lead.categories);
    list(attributes.categories, slot);
    out.phrase(lead.tags);
    list(attributes.tags, slot);
    out.phrase(lead.version);
    if (amounts.version[slot] === NO_VERSION) out.phrase(none);
    else out.decimal(amounts.version[slot], 0, 0);
  }

  function outputs(block: Block, slot: number): void {
    const { results } = block;
    const status = statusOfState(results.state[slot]);
    const currency = currencyOfState(results.state[slot]);
    const digits = minorDigits(currency);
    out.phrase(statusField(status));
    amount(status === PRICED, results.price[slot], digits, digits);
    out.phrase(lead.regularPrice);
    amount(status === PRICED, results.regularPrice[slot], digits, digits);
    out.phrase(currencyField(currency));
    if (showsPriorPrice(block, slot)) {
      out.phrase(lead.priorPrice);
      amount(true, results.priorPrice[slot], digits, digits);
    } else out.phrase(omitted);
    if (status === UNPRICED)
      out.text(field('reason', unpricedReason(block.attributes.baseCurrency[slot], currency)));
    else out.phrase(omitted);
  }

  return (block, slots) => {
    const start = phraseOf(field('channel', block.channel) + syntax.lead('sku'));
    for (const slot of slots) {
      out.phrase(start);
      inputs(block, slot);
      outputs(block, slot);
      out.phrase(end);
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
