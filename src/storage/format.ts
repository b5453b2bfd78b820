import { type ErrorCode, RepriceError } from '../errors.js';

/** The version of everything stored. Raise it, with a migration, when a stored layout changes. */
export const FORMAT: number = 1;

export function damaged(name: string, cause: string): RepriceError {
  return new RepriceError('damaged', `${name} is damaged: ${cause}`);
}

export function checkFormat(name: string, format: number, code: ErrorCode = 'newer_format'): void {
  if (format > FORMAT) {
    throw new RepriceError(
      code,
      `${name} has storage format ${format}, and this release reads up to ${FORMAT}. Upgrade Reprice.`,
    );
  }
}
