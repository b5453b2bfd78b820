import { randomBytes } from 'node:crypto';
import type { Test } from 'tap';
import type { Backend } from '../../src/ports.js';

const bytes = (text: string) => Buffer.from(text);

export async function testStoreContract(t: Test, { store }: Backend): Promise<void> {
  const texts = async (...keys: string[]) => (await store.get(keys)).map((found) => found?.value.toString());
  const insert = async (key: string, text: string) => {
    const [cas] = await store.write([{ key, value: bytes(text), cas: null }]);
    if (cas === undefined) throw new Error(`${key} was not inserted`);
    return cas;
  };

  await t.test('answers a batch in order, with gaps for absent keys', async (t) => {
    const keys = Array.from({ length: 300 }, (_, n) => `order:${n}`);
    const written = keys.filter((_, n) => n % 3 !== 0);
    const versions = await store.write(written.map((key) => ({ key, value: bytes(key), cas: null })));
    t.same(
      await texts(...keys),
      keys.map((key, n) => (n % 3 === 0 ? undefined : key)),
    );
    t.strictSame(
      (await store.get(written)).map((found) => found?.cas),
      versions,
    );
    t.same(await texts('order:1', 'order:1'), ['order:1', 'order:1']);
  });

  await t.test('takes empty batches', async (t) => {
    t.same(await store.get([]), []);
    t.same(await store.write([]), []);
    await store.remove([]);
  });

  await t.test('returns JSON and binary values byte for byte, under the longest key', async (t) => {
    const values = [bytes('{ "sku": "价格",  "n": 1.0 }'), Buffer.from([0, 255, 0xc3, 0x28]), bytes('[1]')];
    const keys = values.map((_, n) => `exact:${n}/`.padEnd(120, 'k'));
    await store.write(values.map((value, n) => ({ key: keys[n], value, cas: null })));
    t.strictSame(
      (await store.get(keys)).map((found) => found?.value),
      values,
    );
  });

  await t.test('inserts only where no document exists', async (t) => {
    await insert('once', 'first');
    t.strictSame(await store.write([{ key: 'once', value: bytes('second'), cas: null }]), [undefined]);
    t.same(await texts('once'), ['first']);
  });

  await t.test('replaces only the version named, even with an equal value', async (t) => {
    const first = await insert('swap', 'same');
    const [second] = await store.write([{ key: 'swap', value: bytes('same'), cas: first }]);
    t.type(second, 'string');
    t.not(second, first);
    t.strictSame(await store.write([{ key: 'swap', value: bytes('late'), cas: first }]), [undefined]);
    t.same(await texts('swap'), ['same']);
  });

  await t.test('lets one of many rival writes win', async (t) => {
    const cas = await insert('rivals', 'start');
    const rivals = Array.from({ length: 20 }, (_, n) =>
      store.write([{ key: 'rivals', value: bytes(`${n}`), cas }]),
    );
    const winners = (await Promise.all(rivals)).flatMap(([won], n) => (won ? [`${n}`] : []));
    t.equal(winners.length, 1);
    t.same(await texts('rivals'), winners);
  });

  await t.test('decides each write of a batch by itself', async (t) => {
    await insert('mixed:taken', 'old');
    const keys = ['mixed:a', 'mixed:taken', 'mixed:b'];
    const results = await store.write(keys.map((key) => ({ key, value: bytes('new'), cas: null })));
    t.same(results.map(Boolean), [true, false, true]);
    t.same(await texts(...keys), ['new', 'old', 'new']);
  });

  await t.test('never takes a version from before a removal', async (t) => {
    const stale = [{ key: 'removed', value: bytes('stale'), cas: await insert('removed', 'old') }];
    await store.remove(['removed', 'never-written']);
    t.strictSame(await store.write(stale), [undefined]);
    t.same(await texts('removed'), [undefined]);
    await insert('removed', 'new');
    t.strictSame(await store.write(stale), [undefined]);
  });

  await t.test('keeps the attachments of a winning write and drops those of a losing one', async (t) => {
    const linking = (segment: string, cas: string | null, detach: string[]) => [
      { key: 'head', value: bytes(segment), cas, attach: [{ key: segment, value: bytes(segment) }], detach },
    ];
    const [first = null] = await store.write(linking('segment:1', null, []));
    t.same(await texts('head', 'segment:1'), ['segment:1', 'segment:1']);
    await store.write(linking('segment:2', first, ['segment:1']));
    t.strictSame(await store.write(linking('segment:3', first, ['segment:2'])), [undefined]);
    t.same(await texts('head', 'segment:1', 'segment:2', 'segment:3'), [
      'segment:2',
      undefined,
      'segment:2',
      undefined,
    ]);
  });

  await t.test('keeps a document for its time to live, however long', async (t) => {
    const lifetimes = [60, 90 * 86_400];
    await store.write(
      lifetimes.map((ttl) => ({ key: `ttl:${ttl}`, value: bytes('x'), cas: null, ttlSeconds: ttl })),
    );
    t.same(await texts(...lifetimes.map((ttl) => `ttl:${ttl}`)), ['x', 'x']);
  });

  await t.test('swaps a value of over 20 MB whole', async (t) => {
    const large = Buffer.concat([Buffer.from([0]), randomBytes(21 << 20)]);
    const [cas = null] = await store.write([{ key: 'large', value: large, cas: null }]);
    const [found] = await store.get(['large']);
    t.ok(found?.value.equals(large));
    t.equal(found?.cas, cas);
    await store.write([{ key: 'large', value: bytes('small'), cas }]);
    t.same(await texts('large'), ['small']);
  });

  await t.test('wakes a reader that polls for a write', async (t) => {
    const poll = async (): Promise<string> => {
      const written = store.nextWrite();
      return (await texts('awaited'))[0] ?? written.then(poll);
    };
    const [seen] = await Promise.all([poll(), insert('awaited', 'there')]);
    t.equal(seen, 'there');
  });
}
