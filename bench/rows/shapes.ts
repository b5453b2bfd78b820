import { type Catalogue, catalogueOf, channelName, skuOf } from '../../cli/demo/catalogue.js';
import { FIRST_RATE, times } from '../../cli/demo/catalogue-settings.js';
import { shuffle } from '../../cli/demo/random.js';
import { formatBytes, formatDuration } from '../../cli/output.js';
import type { Job } from '../../schemas/job.js';
import type { SettingInput } from '../../schemas/setting.js';
import { type Bench, type Embedded, type Group, restart } from '../bench.js';
import type { Figures, Installation } from '../installation.js';
import { timeBrand } from './jobs.js';

const BURST_EDITS = 100;
const DAILY_CHANGES = 60;

/** A catalogue of its own, whose import is recorded too, since a shape can slow either. */
async function shape(
  bench: Bench,
  name: string,
  work: string,
  catalogue: Catalogue,
  run = timeRate,
): Promise<void> {
  if (!bench.wants(name)) return;
  await bench.attempt(name, () =>
    bench.withEmbedded(catalogue, async (installation, imported) => {
      bench.record(`${name}-import`, 'its import', imported);
      await restart(installation);
      bench.record(name, work, await run(installation));
    }),
  );
}

function timeRate(installation: Installation): Promise<Figures> {
  return installation.timeRateJob();
}

function timeSkuScope(installation: Installation): Promise<Figures> {
  const { catalogue } = installation;
  const products = times(Math.min(50_000, catalogue.products), shuffle(catalogue.products, 140));
  const scope = { sku: products.map((product) => skuOf(catalogue, product)) };
  const setting: SettingInput = { type: 'markup', scope, percent: '75', priority: 1 };
  return installation.timeJob(
    async () => (await installation.addSetting(setting)).job,
    products.slice(0, 500),
  );
}

/** Each edit is sent as soon as the last is accepted, and each has a whole channel as its scope. */
async function timeBurst(installation: Installation): Promise<Figures> {
  const tax = (percent: number): SettingInput => ({
    type: 'tax',
    scope: { channel: channelName(0) },
    percent: percent.toFixed(1),
    priority: 1,
  });
  const { id, job } = await installation.addSetting(tax(20));
  await installation.completion(job);
  const { usage } = await installation.measure(async () => {
    const jobs: Job[] = [];
    for (let edit = 1; edit <= BURST_EDITS; edit++)
      jobs.push(await installation.editSetting(id, tax(20 + edit / 10)));
    for (const started of jobs) await installation.completion(started);
  });
  return { ...usage, checked: await installation.check() };
}

/** The changes come one after another, not a day apart, so history keeps every one of them. */
async function timeAfterDailyChanges(installation: Embedded): Promise<Figures> {
  const first = await installation.timeRateJob();
  for (let day = 2; day <= DAILY_CHANGES; day++) {
    const rate = (Number(FIRST_RATE) * (1 + (day % 2 === 0 ? 0.04 : 0.07) - day / 1500)).toFixed(4);
    await installation.completion(await installation.changeRate(rate));
  }
  const last = await installation.timeRateJob();
  const comparison = `The first change took ${formatDuration(first.milliseconds)} and left ${formatBytes(first.diskBytes ?? 0)} on disk`;
  return { ...last, notes: [...(last.notes ?? []), comparison] };
}

/** Catalogues that the engine was not tuned for. */
export const shapes: Group = {
  name: 'shapes',
  rows: ['one-channel', '500-channels', 'half-brand', 'long-skus'],
  run: async (bench) => {
    const usual = catalogueOf(bench.upTo(2_000_000));
    await shape(bench, 'one-channel', 'the rate job on a single channel', {
      channels: 1,
      products: bench.upTo(20_000_000),
    });
    await shape(bench, '500-channels', 'the rate job on 500 small channels', {
      channels: 500,
      products: Math.ceil(bench.upTo(1_000_000) / 500),
    });
    await shape(
      bench,
      'half-brand',
      'a markup on a brand that holds half the catalogue',
      { ...usual, topBrandShare: 0.5 },
      timeBrand,
    );
    await shape(bench, 'long-skus', 'the rate job with non-Latin SKUs of 190 bytes', {
      ...usual,
      skuPrefix: '商品番号-Артикул-מק״ט-'.repeat(5).slice(0, -1),
    });
  },
};

/** Kinds of change that the engine was not tuned for. */
export const patterns: Group = {
  name: 'patterns',
  rows: ['60-rate-changes', 'sku-scope', 'burst'],
  run: (bench) =>
    bench.withEmbedded(catalogueOf(bench.upTo(10_000_000)), async (installation) => {
      await restart(installation);
      await bench.row('60-rate-changes', `the rate job after ${DAILY_CHANGES} earlier ones`, () =>
        timeAfterDailyChanges(installation),
      );
      await bench.row('sku-scope', 'a markup whose scope lists up to 50,000 SKUs', () =>
        timeSkuScope(installation),
      );
      await bench.row('burst', `${BURST_EDITS} edits of a channel's tax, until the last job completes`, () =>
        timeBurst(installation),
      );
    }),
};
