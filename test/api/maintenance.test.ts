import t from 'tap';
import { indexUpdateOf } from '../../src/catalog/index-update.js';
import { rewriteBlocks } from '../../src/catalog/rewrite-blocks.js';
import { WHOLE_PRICES } from '../../src/catalog/stored-block.js';
import { DAY } from '../../src/clock.js';
import { restore } from '../../src/maintenance/restore.js';
import { damageBlockOf, skusInOneBlock } from '../support/faults.js';
import { type Harness, manyPrices, startReprice } from '../support/harness.js';

const skus = skusInOneBlock(600);
const block = { channel: 'web', vBucket: 7 };
const bytes = { 'content-type': 'application/octet-stream' };
const verify = (reprice: Harness, options = {}) => reprice.ok('POST', '/v1/verifications', options);
const backUp = async ({ app }: Harness) => (await app.inject('/v1/backup')).rawPayload;
const exported = (reprice: Harness) => reprice.ok('GET', '/v1/prices/export');

async function stocked(t) {
  const reprice = await startReprice(t);
  await reprice.addPrices(skus.map((sku, i) => ({ sku, basePrice: 100 + i, brand: `B${i % 7}` })));
  await reprice.addPrices(manyPrices(20, () => ({ channel: 'shop', tags: ['new'] })));
  reprice.clock.advance(DAY);
  await reprice.addSetting({ type: 'discount', percent: 10 });
  return reprice;
}

t.test('verify finds a wrong price and a wrong index entry, and repair mends both', async (t) => {
  const reprice = await stocked(t);
  const { engine } = reprice;
  t.has(await verify(reprice), { prices: 620, wrongPrices: 0, wrongEntries: 0, damagedBlocks: 0 });
  const spoiling = rewriteBlocks(engine, [block], {
    segments: [],
    async edit(draft) {
      const columns = draft.block.headColumns();
      columns.price[5]++;
      return { write: draft.toWrite(columns), result: 0 };
    },
  });
  await spoiling.next();
  const stored = (await engine.catalog.load([block], WHOLE_PRICES))[0].decode();
  stored.attributes.baseCurrency[9] = 0;
  await engine.index.put([indexUpdateOf(stored, engine.catalog.terms)]);

  const found = await verify(reprice, { repair: true });
  t.match(found, { wrongPrices: 1, findings: [new RegExp(`web::${skus[5]} `), /index.*vBucket 7/] });
  t.ok(found.wrongEntries > 0);
  await reprice.waitForJob(found.repairJob);
  t.same((await verify(reprice)).findings, []);
  t.equal((await reprice.price(skus[5])).price, '94.50');
});

t.test('prices that a job has yet to reach are pending, not wrong', async (t) => {
  const reprice = await stocked(t);
  await reprice.stopWorkers();
  await reprice.ok('POST', '/v1/price-settings', { type: 'tax', percent: 10, scope: { channel: 'shop' } });
  t.has(await verify(reprice, { channel: 'SHOP' }), { prices: 20, wrongPrices: 0, pendingPrices: 20 });
});

t.test(
  'a damaged block is named, is kept out of backups, and can be emptied and imported again',
  async (t) => {
    const reprice = await stocked(t);
    await damageBlockOf(reprice.engine, skus[0]);
    t.match(await verify(reprice, { repair: true }), { damagedBlocks: 1, findings: [/"web" in vBucket 7/] });
    await t.rejects(backUp(reprice));
    await verify(reprice, { dropDamaged: true });
    await reprice.addPrices(skus.map((sku) => ({ sku, basePrice: 50 })));
    t.has(await verify(reprice), { prices: 620, wrongPrices: 0, wrongEntries: 0, damagedBlocks: 0 });
    t.equal((await reprice.price(skus[0])).price, '45.00');
  },
);

t.test('a restored backup has the prices, history, settings and jobs, and goes on working', async (t) => {
  const source = await stocked(t);
  const target = await startReprice(t, { clock: source.clock });
  t.has(await target.ok('POST', '/v1/restore', await backUp(source), bytes), {
    prices: 620,
    channels: 2,
    revision: 1,
  });
  for (const url of [
    '/v1/prices/export',
    '/v1/price-settings',
    '/v1/jobs',
    `/v1/prices/web/${skus[1]}/history`,
  ]) {
    t.same(await target.ok('GET', url), await source.ok('GET', url), url);
  }
  const { job } = await target.addSetting({ type: 'tax', percent: 10, scope: { tag: 'new' } });
  t.same(job.prices, { total: 20, changed: 20 });
  t.same((await verify(target)).findings, []);
  t.match(await target.call('POST', '/v1/restore', await backUp(source), bytes), {
    status: 409,
    body: { detail: /holds data/ },
  });
});

t.test("a backup's tokens join those that the installation has", async (t) => {
  const [source, target] = [await startReprice(t), await startReprice(t)];
  const add = async (reprice: Harness, name: string) => ({
    authorization: `Bearer ${(await reprice.ok('POST', '/v1/tokens', { name, access: 'write' })).secret}`,
  });
  const file = (await source.app.inject({ url: '/v1/backup', headers: await add(source, 'shop') }))
    .rawPayload;
  const admin = await add(target, 'admin');
  await target.ok('POST', '/v1/restore', file, { ...bytes, ...admin });
  t.match((await target.ok('GET', '/v1/tokens', undefined, admin)).items, [
    { name: 'admin' },
    { name: 'shop' },
  ]);
});

t.test('a backup taken while a job is unfinished restores to right prices', async (t) => {
  const source = await stocked(t);
  await source.stopWorkers();
  const { job } = await source.ok('POST', '/v1/price-settings', { type: 'tax', percent: 10, scope: {} });
  const target = await startReprice(t, { clock: source.clock });
  await target.ok('POST', '/v1/restore', await backUp(source), bytes);
  await source.startWorkers();
  await source.waitForJob(job.id);
  t.equal(await exported(target), await exported(source));
  await target.stopWorkers();
  source.clock.advance(10_000);
  await target.startWorkers();
  t.equal((await target.waitForJob(job.id)).status, 'completed');
});

t.test('a file that is cut off, damaged, newer or no backup restores nothing', async (t) => {
  const source = await stocked(t);
  const file = await backUp(source);
  const target = await startReprice(t);
  const flipped = Buffer.from(file);
  flipped[3000] ^= 1;
  const cases: [Buffer, RegExp][] = [
    [file.subarray(0, -30), /cut off/],
    [flipped, /damaged/],
    [Buffer.concat([Buffer.from('reprice backup 0002'), file.subarray(19)]), /format 2.*Upgrade/],
    [Buffer.from('sku,price\nA,1\n'), /not a Reprice backup/],
  ];
  for (const [body, detail] of cases)
    t.match(await target.call('POST', '/v1/restore', body, bytes), { status: 400, body: { detail } });
  t.same((await target.ok('GET', '/v1/prices')).items, []);
  await target.ok('POST', '/v1/restore', file, bytes);
  t.equal(await exported(target), await exported(source));
});

t.test('after a restore that died, the API is shut until it is run again', async (t) => {
  const source = await stocked(t);
  const file = await backUp(source);
  const target = await startReprice(t, { clock: source.clock });
  const dying = { ...target.engine, index: { put: () => Promise.reject(new Error('killed')) } as any };
  await t.rejects(
    restore(
      dying,
      (async function* () {
        yield file;
      })(),
    ),
    /killed/,
  );
  t.match(await target.call('GET', '/v1/prices'), { status: 503, body: { detail: /run it again/ } });
  await target.ok('POST', '/v1/restore', file, bytes);
  t.equal(await exported(target), await exported(source));
});
