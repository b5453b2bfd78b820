import { memoize } from './memoize.js';

/** Lines with the same keys in the same order, and the same kinds of value. */
interface Shape {
  pattern: RegExp;
  /** An object of this shape, to copy. */
  blank: Record<string, unknown>;
  keys: string[];
  kinds: string[];
}

const MAX_SHAPES = 8;
const MAX_KEYS = 20;
const PLAIN_KEY = /^[a-zA-Z]+$/;
const PLAIN_TEXT = '[^"\\\\\\x00-\\x1f]*';
const VALUE_PATTERNS: Record<string, string> = {
  string: `"(${PLAIN_TEXT})"`,
  number: '(-?(?:0|[1-9]\\d*)(?:\\.\\d+)?)',
};
const OTHER_VALUE = `(null|true|false|\\[(?:"${PLAIN_TEXT}"(?:, ?"${PLAIN_TEXT}")*)?\\])`;

const parseOther = memoize((json): unknown => JSON.parse(json));

function shapeOf(value: unknown): Shape | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const keys = Object.keys(value);
  if (keys.length > MAX_KEYS || !keys.every((key) => PLAIN_KEY.test(key))) return undefined;
  const kinds = Object.values(value).map((member) => typeof member);
  const members = keys.map((key, at) => `"${key}": ?${VALUE_PATTERNS[kinds[at]] ?? OTHER_VALUE}`);
  const blank = Object.fromEntries(keys.map((key) => [key, null]));
  return { pattern: new RegExp(`^\\{${members.join(', ?')}\\}\\r?$`), blank, keys, kinds };
}

/**
 * Gives what `JSON.parse` gives, faster on lines that repeat an earlier line's shape: `JSON.parse` enters
 * every short string in V8's string table, which millions of distinct SKUs make slow. Equal lists are
 * one array, so callers must not change them.
 */
export class LineParser {
  readonly #shapes: Shape[] = [];
  /** Bounds the work of learning from a file whose lines follow no pattern. */
  #triesLeft = 1000;

  parse(line: string): unknown {
    for (const { pattern, blank, keys, kinds } of this.#shapes) {
      const match = pattern.exec(line);
      if (match === null) continue;
      const value = { ...blank };
      for (let at = 0; at < keys.length; at++) {
        const text = match[at + 1];
        value[keys[at]] =
          kinds[at] === 'string' ? text : kinds[at] === 'number' ? Number(text) : parseOther(text);
      }
      return value;
    }
    const value: unknown = JSON.parse(line);
    if (this.#shapes.length < MAX_SHAPES && this.#triesLeft-- > 0) {
      const shape = shapeOf(value);
      if (shape?.pattern.test(line)) this.#shapes.push(shape);
    }
    return value;
  }
}
