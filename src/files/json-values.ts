import { messageOf, RepriceError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { limited } from './bytes.js';

/** A run of lines, numbered from 1. */
export interface Lines {
  first: number;
  lines: string[];
}

export async function* readLines(text: AsyncIterable<string>): AsyncGenerator<Lines> {
  let rest = '';
  let first = 1;
  for await (const piece of text) {
    const lines = piece.split('\n');
    lines[0] = rest + lines[0];
    if (lines[0].length > LIMITS.rowBytes) {
      const message = `Line ${first} is longer than ${LIMITS.rowBytes} bytes. NDJSON has one object on each line.`;
      throw new RepriceError('limit_exceeded', message);
    }
    rest = lines.pop() ?? '';
    yield { first, lines };
    first += lines.length;
  }
  yield { first, lines: [rest] };
}

/** The elements of a JSON array. It is read whole, which is several times faster than as a stream. */
export async function readJsonArray(pieces: AsyncIterable<string>): Promise<unknown[]> {
  let text = '';
  for await (const piece of limited(pieces, LIMITS.bodyBytes, 'The JSON')) text += piece;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    const position = /position (\d+)/.exec(messageOf(cause))?.[1];
    const where =
      position === undefined ? '' : ` in line ${text.slice(0, Number(position)).split('\n').length}`;
    const advice = /^\s*\{/.test(text) ? ' Send one object a line as application/x-ndjson.' : '';
    throw new RepriceError('invalid_file', `The JSON is broken${where}: ${messageOf(cause)}.${advice}`, {
      cause,
    });
  }
  if (Array.isArray(value)) return value;
  throw new RepriceError('invalid_file', 'The JSON must be an array, even of one item: put it in [ ].');
}
