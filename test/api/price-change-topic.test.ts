import t from 'tap';
import { waitFor } from '../../src/storage/documents.js';
import { startReprice } from '../support/harness.js';

t.test('changes from the topic apply in order, and the bad ones are listed as they came', async (t) => {
  const reprice = await startReprice(t);
  const letter = new Promise<any>((resolve) => {
    const subscription = reprice.backend.bus.subscribe({
      topic: 'dead-letters',
      group: 'test',
      maxBatch: 1,
      handle: async ([{ value }]) => resolve(JSON.parse(value)),
    });
    t.teardown(async () => (await subscription).stop());
  });
  const change = (fields: object) => ({ channel: 'web', sku: 'A', ...fields });
  const incomplete = change({ sku: 'B', cost: 1 });
  const values = [
    JSON.stringify(change({ basePrice: 1, baseCurrency: 'EUR', brand: 'Acme' })),
    '{"channel": "we',
    JSON.stringify([change({ basePrice: 'free' }), change({ basePrice: 50 })]),
    JSON.stringify(incomplete),
  ];
  await reprice.backend.bus.publish(
    'price-changes',
    values.map((value) => ({ key: 'web::A', value })),
  );
  const rejected = await waitFor(reprice.engine.store, async () => {
    const { items } = await reprice.ok('GET', '/v1/rejected-changes');
    return items.length === 3 ? items : undefined;
  });
  t.has(await reprice.price('A'), { price: '50.00', brand: 'Acme' });
  t.match(rejected.toReversed(), [
    { reason: /not JSON/, change: values[1] },
    { reason: /free/, row: 1, sku: 'A' },
    { reason: /needs basePrice/, change: JSON.stringify(incomplete) },
  ]);
  t.match(await letter, { topic: 'price-changes', value: values[1], reason: /not JSON/ });
});
