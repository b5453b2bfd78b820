import t from 'tap';
import { startReprice } from '../support/harness.js';

t.test('the console and all that it links load without a token, under a strict policy', async (t) => {
  const { call } = await startReprice(t, { access: { tokens: 'admin:write:0123456789abcdef' } });
  const page = await call('GET', '/');
  t.equal(page.status, 200);
  t.match(page.headers['content-security-policy'], /^default-src 'none';.*frame-ancestors 'none'/);
  t.notMatch(page.headers['content-security-policy'], /unsafe|http|\*/);

  const types = [];
  for (const [, link] of page.text.matchAll(/(?:href|src)="([^"]+)"/g)) {
    const { status, headers } = await call('GET', `/${link}`);
    t.equal(status, 200, link);
    types.push(String(headers['content-type']).split(';')[0]);
  }
  t.same(types, ['image/svg+xml', 'text/css', 'text/javascript']);

  const again = await call('GET', '/', undefined, { 'if-none-match': String(page.headers.etag) });
  t.equal(again.status, 304, 'an unchanged file is not sent again');
});
