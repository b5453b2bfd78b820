import t from 'tap';
import { decodeDocument, encodeDocument } from '../../src/storage/documents.js';

t.test('a document is plain JSON with a checksum and a format', async (t) => {
  const stored = encodeDocument({ name: '价格' });
  t.match(JSON.parse(stored.toString()), { checksum: /^[0-9a-f]{8}$/, format: 1, name: '价格' });
  t.strictSame(decodeDocument('k', stored), { name: '价格' });
  t.throws(() => decodeDocument('k', Buffer.from(stored.toString().replace('价', '假'))), {
    code: 'damaged',
  });
  t.throws(() => decodeDocument('k', encodeDocument({ format: 2 })), { code: 'newer_format' });
});

t.test('a very large document is compressed', async (t) => {
  const content = { text: 'setting '.repeat(2_000_000) };
  const stored = encodeDocument(content);
  t.ok(stored.length < 1_000_000);
  t.ok(decodeDocument<typeof content>('k', stored).text === content.text);
  t.throws(() => decodeDocument('k', stored.subarray(0, -9)), { code: 'damaged' });
});
