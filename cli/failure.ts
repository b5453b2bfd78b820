import { messageOf } from '../src/errors.js';
import { ApiError } from './client.js';

const ADVICE: Record<string, string> = {
  guard: 'Nothing was stored. Add --confirm to go ahead.',
  unauthorized: 'Give an API token with --token or REPRICE_TOKEN.',
};

/** The lines that tell a user why a command failed, and what to do where that is known. */
export function describeFailure(error: unknown): string[] {
  // These come from a fault in the program and not from its input, so a report of one needs the stack.
  if (error instanceof TypeError || error instanceof ReferenceError) return String(error.stack).split('\n');
  const advice = error instanceof ApiError ? ADVICE[String(error.problem.code)] : undefined;
  return [...`error: ${messageOf(error)}`.split('\n'), ...(advice ? [advice] : [])];
}
