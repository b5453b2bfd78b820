import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import t from 'tap';
import { LineParser } from '../../src/files/line-parser.js';

function outcome(parse: (line: string) => unknown, line: string) {
  try {
    return parse(line);
  } catch (error) {
    return String(error);
  }
}

t.test(
  'parses and refuses just what JSON.parse does, on lines that are one slip from a known shape',
  async (t) => {
    const text = fc.oneof(fc.stringMatching(/^[\w ,\]]{0,4}$/), fc.string({ unit: 'binary', maxLength: 2 }));
    const value = fc.oneof(
      text,
      fc.integer(),
      fc.double(),
      fc.boolean(),
      fc.constant(null),
      fc.array(text, { maxLength: 2 }),
    );
    const line = fc
      .dictionary(fc.constantFrom('sku', 'cost', 'tags', 'constructor', '__proto__'), value)
      .map((fields) => JSON.stringify(fields));
    const slip = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', ...'"\\,:{}[]0-.e \t\r\u00a0'));
    const property = fc.property(line, fc.array(slip, { minLength: 20, maxLength: 20 }), (known, slips) => {
      const parser = new LineParser();
      const slipped = slips.map(([at, cut, added]) =>
        [...known].toSpliced(at % known.length, cut, added).join(''),
      );
      for (const each of [known, known, ...slipped]) {
        deepStrictEqual(
          outcome((it) => parser.parse(it), each),
          outcome(JSON.parse, each),
        );
      }
    });
    t.doesNotThrow(() => fc.assert(property, { seed: 3, numRuns: 1000 }));
  },
);

t.test('takes the fast path for a repeated shape, where equal lists are one array', async (t) => {
  const parser = new LineParser();
  const [, second, third] = [1, 2, 3].map(
    (at) => parser.parse(`{"sku": "S${at}", "tags": ["a", "b"]}\r`) as any,
  );
  t.strictSame(third, { sku: 'S3', tags: ['a', 'b'] });
  t.equal(second.tags, third.tags);
});
