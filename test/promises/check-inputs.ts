import type { Price } from '../../schemas/price.js';
import type { History, Read, Row, Violation } from './history.js';
import { NEVER, type PriceStory, storiesOf, type Write } from './writes.js';

/** A write, with what the reads that saw it say of when it held. */
interface Value extends Write {
  /** When the first read that saw it ended. */
  seenAt: number;
  /** It still held, or had yet to be written, at this time. */
  heldUntil: number;
}

const appliedBy = ({ acknowledgedAt, seenAt }: Value): number => Math.min(acknowledgedAt, seenAt);

/** Each price must behave as one register: a read gives a value that was sent, and none that was overtaken. */
export function* checkInputs(history: History): Generator<Violation> {
  for (const story of storiesOf(history)) {
    yield* checkValues(story);
    yield* checkRevisions(story);
  }
}

function* checkValues({ name, writes, reads }: PriceStory): Generator<Violation> {
  const { channel, sku } = reads[0];
  const nothing: Write = { row: { channel, sku, deleted: true }, startedAt: 0, acknowledgedAt: 0 };
  const values = [nothing, ...writes].map(
    (write): Value => ({ ...write, seenAt: NEVER, heldUntil: write.startedAt }),
  );
  const removals = values.filter(({ row }) => row.deleted);
  const sourcesOf = ({ price, endedAt }: Read): Value[] =>
    (price ? values.filter(({ row }) => isRowOf(price, row)) : removals).filter(
      ({ startedAt }) => startedAt < endedAt,
    );
  const sources = reads.map(sourcesOf);
  for (const [i, read] of reads.entries()) {
    // Which of several removals a read saw cannot be told.
    if (sources[i].length !== 1) continue;
    const [value] = sources[i];
    value.seenAt = Math.min(value.seenAt, read.endedAt);
    value.heldUntil = Math.max(value.heldUntil, read.startedAt);
  }

  for (const [i, read] of reads.entries()) {
    const shown = `${name} read as ${read.price?.basePrice ?? 'absent'} at ${read.startedAt}`;
    if (sources[i].length === 0) {
      yield { promise: 3, detail: `${shown}, with inputs that no accepted row had` };
      continue;
    }
    const successorOf = (source: Value): Value | undefined =>
      values.findLast((other) => appliedBy(other) < read.startedAt && follows(other, source));
    if (!sources[i].every(successorOf)) continue;
    const successor = successorOf(sources[i][sources[i].length - 1]) as Value;
    const wasSeen = successor.seenAt < read.startedAt;
    yield {
      promise: wasSeen ? 3 : 2,
      detail: `${shown}, after ${successor.row.basePrice ?? 'its removal'} was ${wasSeen ? 'read' : 'acknowledged'} at ${appliedBy(successor)}`,
    };
  }
}

function follows(later: Value, earlier: Value): boolean {
  if (later === earlier) return false;
  if (later.row.version === undefined && earlier.row.version === undefined) {
    return appliedBy(earlier) < later.heldUntil;
  }
  return (later.row.version ?? -1) > (earlier.row.version ?? -1);
}

function isRowOf(price: Price, row: Row): boolean {
  const inputs = (of: Price | Row): string =>
    JSON.stringify([of.baseCurrency, of.cost, of.brand, of.categories ?? [], of.tags ?? [], of.version]);
  return price.basePrice === row.basePrice && inputs(price) === inputs(row);
}

function* checkRevisions({ name, reads }: PriceStory): Generator<Violation> {
  const stamps = reads.flatMap(({ price, ...span }) => (price ? { ...span, revision: price.revision } : []));
  for (const { revision, startedAt } of stamps) {
    const newer = stamps.find((other) => other.endedAt < startedAt && other.revision > revision);
    if (newer) yield { promise: 3, detail: `${name} went from revision ${newer.revision} to ${revision}` };
  }
}
