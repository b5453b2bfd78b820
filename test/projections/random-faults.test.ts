import t from 'tap';
import { Copy, project, reaches, until } from '../support/copy.js';
import { manyPrices, startReprice } from '../support/harness.js';

function seeded(seed: number) {
  let state = seed * 7919;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

for (const seed of [1, 2]) {
  t.test(`a naive copy ends equal to the catalogue, whatever its calls suffer (seed ${seed})`, async (t) => {
    const random = seeded(seed);
    const reprice = await startReprice(t);
    await reprice.addPrices(manyPrices(12));
    const copy = new Copy();
    const late: (() => void)[] = [];
    let faulty = true;
    const projection = copy.projection({
      batchSize: 3,
      timeoutSeconds: 2,
      async handle(prices) {
        const fault = faulty ? random() : 1;
        if (fault < 0.2) await new Promise<void>((resolve) => late.push(resolve));
        else if (fault < 0.3) throw new Error('Not stored');
        copy.store(prices);
        if (fault >= 0.3 && fault < 0.4) throw new Error('Stored, and the answer was lost');
      },
    });
    await project(t, reprice, projection);
    await project(t, reprice, projection);
    for (let step = 0; step < 60; step++) {
      const sku = `S${Math.floor(random() * 12)}`;
      await reprice.addPrices([random() < 0.2 ? { sku, deleted: true } : { sku, basePrice: 100 + step }]);
      if (step === 20) await reprice.ok('POST', '/v1/projections/copy/rebuild');
      if (random() < 0.1) late.pop()?.();
      reprice.clock.advance(700);
    }
    faulty = false;
    const { items } = await reprice.ok('GET', '/v1/prices');
    const expected = items.map(({ sku, price }: any) => [sku, price]).sort();
    const isEqual = () => JSON.stringify([...copy.prices].sort()) === JSON.stringify(expected);
    await until(reprice, isEqual, 60_000);

    t.ok(late.length > 0, 'some calls land after all the others');
    for (const land of late.reverse()) land();
    await reaches(reprice, 'current', { step: 500 });
    await until(reprice, isEqual, 500);
    await reaches(reprice, 'current', { step: 500 });
    t.same([...copy.prices].sort(), expected);
  });
}
