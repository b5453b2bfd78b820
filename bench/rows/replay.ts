import { deepStrictEqual } from 'node:assert';
import { catalogueOf, chunksOf, sizeOf } from '../../cli/demo/catalogue.js';
import { times } from '../../cli/demo/catalogue-settings.js';
import { drawBelow } from '../../cli/demo/random.js';
import type { ReplayResult } from '../../cli/replay/replay-log.js';
import type { ImportResult } from '../../schemas/changes.js';
import type { Price } from '../../schemas/price.js';
import { type Bench, type Embedded, type Group, restart } from '../bench.js';
import type { Figures, Installation } from '../installation.js';

const CHANGES_PER_PRICE = 3;
/** A clustered log dwells on so many neighbouring SKUs of one channel, as a supplier's feed does, then moves on. */
const CLUSTER_PRICES = 1000;

type KeyOrder = (prices: number, serial: number) => number;

const random: KeyOrder = (prices, serial) => drawBelow(prices, 150, serial);
const clustered: KeyOrder = (prices, serial) => {
  const first = drawBelow(prices, 151, Math.floor(serial / (CLUSTER_PRICES * CHANGES_PER_PRICE)));
  return (first + drawBelow(CLUSTER_PRICES, 152, serial)) % prices;
};

async function timeReplay(bench: Bench, installation: Embedded, order: KeyOrder): Promise<Figures> {
  const prices = sizeOf(installation.catalogue);
  const count = CHANGES_PER_PRICE * prices;
  const log = chunksOf(count, (serial) => {
    const { channel, sku, basePrice } = installation.expected.changeBasePrice(order(prices, serial), serial);
    return `{"channel":"${channel}","sku":"${sku}","basePrice":"${basePrice}"}\n`;
  });
  await restart(installation);
  const { reply, usage } = await bench.withFile('log.ndjson', log, (file) =>
    installation.timeCommand<ReplayResult>('replay', file),
  );
  deepStrictEqual([reply.accepted, reply.errors], [count, []]);
  return {
    ...usage,
    count,
    stages: reply.stages,
    diskBytes: await installation.diskBytes(),
    checked: await installation.check(),
  };
}

async function timePlainWay(installation: Installation): Promise<Figures> {
  const { client, expected, catalogue } = installation;
  const indexes = times(Math.min(2000, Math.ceil(sizeOf(catalogue) / 200)), (serial) =>
    random(sizeOf(catalogue), -1 - serial),
  );
  const { usage } = await installation.measure(async () => {
    for (const [serial, index] of indexes.entries()) {
      const { baseCurrency, cost, brand, categories, tags } = await client.get<Price>(
        installation.pathOf(index),
      );
      const changed = {
        baseCurrency,
        cost,
        brand,
        categories,
        tags,
        ...expected.changeBasePrice(index, serial),
      };
      deepStrictEqual((await client.post<ImportResult>('/v1/prices', [changed])).errors, []);
    }
  });
  return { ...usage, count: indexes.length, checked: await installation.check(indexes) };
}

export const replay: Group = {
  name: 'replay',
  rows: ['replay-clustered', 'replay-random', 'replay-plain'],
  run: (bench) =>
    bench.withEmbedded(catalogueOf(bench.upTo(10_000_000)), async (installation) => {
      await bench.row('replay-plain', 'load, apply and save over REST, one change at a time', () =>
        timePlainWay(installation),
      );
      await bench.row(
        'replay-clustered',
        'reprice replay of three changes a price, with clustered keys',
        () => timeReplay(bench, installation, clustered),
      );
      await bench.row('replay-random', 'reprice replay of three changes a price, with random keys', () =>
        timeReplay(bench, installation, random),
      );
    }),
};
