import t from 'tap';
import { systemClock } from '../../src/clock.js';
import { webhookProjection } from '../../src/projections/webhook.js';
import { project, reaches } from '../support/copy.js';
import { manyPrices, startReprice } from '../support/harness.js';
import { signatureOf, startReceiver } from '../support/webhook-receiver.js';

const secret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;
const webhook = { name: 'webhook', step: 100 };

async function setUp(t: any, address = (url: string) => url) {
  const receiver = await startReceiver(t);
  const reprice = await startReprice(t);
  await reprice.addPrices(manyPrices(20));
  const start = () =>
    project(t, reprice, webhookProjection({ url: address(receiver.url), secret }, reprice.clock));
  return { receiver, reprice, start };
}

t.test('a batch is signed, and is retried under the same id', async (t) => {
  const { receiver, reprice, start } = await setUp(t);
  receiver.answer = () => (receiver.posts.length === 1 ? 503 : 204);
  const startedAt = reprice.clock.now() / 1000;
  await start();
  await reaches(reprice, 'current', webhook);
  const [first, second, ...more] = receiver.posts;
  t.same([second.body, second.headers['webhook-id'], more], [first.body, first.headers['webhook-id'], []]);
  t.equal(second.headers['webhook-signature'], signatureOf(second, secret));
  const timestamp = Number(second.headers['webhook-timestamp']);
  t.ok(timestamp >= startedAt && timestamp <= reprice.clock.now() / 1000);
  t.equal(receiver.copy.prices.size, 20);

  await reprice.ok('POST', '/v1/projections/webhook/rebuild');
  await reaches(reprice, 'current', webhook);
  t.not(receiver.posts[2].headers['webhook-id'], first.headers['webhook-id'], 'a rebuild is no duplicate');
});

t.test('credentials go in a header and into no error, and a redirect is not followed', async (t) => {
  const { receiver, reprice, start } = await setUp(
    t,
    (url) => `${url.replace('//', '//shop:p%40ss@')}?key=k`,
  );
  receiver.answer = () => 307;
  await start();
  t.equal((await reaches(reprice, 'failing', webhook)).error, 'The webhook answered 307');
  t.same([...new Set(receiver.posts.map(({ url }) => url))], ['/prices?key=k']);
  t.equal(receiver.posts[0].headers.authorization, `Basic ${btoa('shop:p@ss')}`);
});

t.test('a price that the receiver rejects is set aside, unless it rejects them all', async (t) => {
  const { receiver, reprice, start } = await setUp(t);
  receiver.answer = () => 400;
  await start();
  t.match(await reaches(reprice, 'failing', webhook), { setAside: 0 });
  receiver.answer = ({ prices }) => (prices.some(({ sku }) => sku === 'S4') ? 422 : 204);
  t.match(await reaches(reprice, 'current', webhook), { setAside: 1, sent: 19 });
});

t.test('a bad address or secret is refused without being quoted', async (t) => {
  const open = (url: string, key: string) => () => webhookProjection({ url, secret: key }, systemClock);
  t.throws(open('ftp://shop:hunter2@127.0.0.1', secret), {
    message: /^--webhook must be a URL(?!.*hunter2)/,
  });
  t.throws(open('http://127.0.0.1', 'hunter2'), { message: /^--webhook-secret must be(?!.*hunter2)/ });
});

t.test('another receiver is another version, and another token is not', async (t) => {
  const versionAt = (url: string) => webhookProjection({ url, secret }, systemClock).version;
  t.equal(versionAt('http://a:b@127.0.0.1/x?key=1'), versionAt('http://127.0.0.1/x?key=2'));
  t.not(versionAt('http://127.0.0.1/x'), versionAt('http://127.0.0.1/y'));
});
