import type { NamedRowError, Tally } from '../../schemas/changes.js';
import { LIMITS } from '../limits.js';

export function emptyTally(): Tally {
  return { rejected: 0, errors: [], repeated: 0, ignored: 0, removed: 0, kept: 0 };
}

export function isEmptyTally({ rejected, repeated, ignored, removed }: Tally): boolean {
  return rejected + repeated + ignored + removed === 0;
}

export function reject(tally: Tally, error: NamedRowError): void {
  tally.rejected++;
  tally.errors.push(error);
  if (tally.errors.length >= 2 * LIMITS.listedErrors) keepFirstErrors(tally);
}

export function addTally(total: Tally, part: Tally): void {
  for (const error of part.errors) reject(total, error);
  total.rejected += part.rejected - part.errors.length;
  total.repeated += part.repeated;
  total.ignored += part.ignored;
  total.removed += part.removed;
  total.kept += part.kept;
}

export function keepFirstErrors(tally: Tally): Tally {
  tally.errors = tally.errors.sort((a, b) => a.row - b.row).slice(0, LIMITS.listedErrors);
  return tally;
}
