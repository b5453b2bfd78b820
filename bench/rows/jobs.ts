import { rejects } from 'node:assert';
import { setTimeout as delay } from 'node:timers/promises';
import type { ApiError } from '../../cli/client.js';
import { BRANDS, channelName, productOf, sizeOf, skuOf } from '../../cli/demo/catalogue.js';
import { mainRate } from '../../cli/demo/catalogue-settings.js';
import { drawBelow } from '../../cli/demo/random.js';
import { formatDuration } from '../../cli/output.js';
import type { Figures, Installation } from '../installation.js';
import { medianTime, percentile, time } from '../usage.js';

const CHECKED_IN_SCOPE = 500;

export function timeChannel(installation: Installation): Promise<Figures> {
  const { products } = installation.catalogue;
  const affected = Array.from({ length: CHECKED_IN_SCOPE }, (_, place) => drawBelow(products, 110, place));
  const scope = { channel: channelName(0) };
  return installation.timeJob(
    async () => (await installation.addSetting({ type: 'tax', scope, percent: '31', priority: 1 })).job,
    affected,
  );
}

export async function timeGuard({ client }: Installation): Promise<Figures> {
  const refusal = (): Promise<void> =>
    rejects(
      client.put('/v1/price-settings/1', mainRate('8.571')),
      (error: ApiError) => error.problem.code === 'guard',
    );
  return { milliseconds: await medianTime(7, refusal) };
}

/** Brands are numbered from the largest down. */
export function timeBrand(installation: Installation, brand = 0): Promise<Figures> {
  const { catalogue } = installation;
  const affected: number[] = [];
  for (let product = 0; product < catalogue.products && affected.length < CHECKED_IN_SCOPE; product++) {
    if (productOf(catalogue, product).brand !== brand) continue;
    affected.push((product % catalogue.channels) * catalogue.products + product);
  }
  const scope = { brand: BRANDS[brand] };
  return installation.timeJob(
    async () => (await installation.addSetting({ type: 'markup', scope, percent: '85', priority: 1 })).job,
    affected,
  );
}

/** Adds a markup on two SKUs in all channels, waits for its job, and returns some of their prices. */
async function repriceTwoSkus(installation: Installation, serial: number): Promise<number[]> {
  const { catalogue } = installation;
  const products = [0, 1].map((place) => drawBelow(catalogue.products, 111 + place, serial));
  const scope = { sku: products.map((product) => skuOf(catalogue, product)) };
  const { job } = await installation.addSetting({ type: 'markup', scope, percent: '90', priority: 2 });
  await installation.completion(job);
  return products.flatMap((product) => [product, sizeOf(catalogue) - catalogue.products + product]);
}

function describeSpread(times: number[]): string {
  const [median, most] = [0.5, 1].map((fraction) => formatDuration(percentile(times, fraction)));
  return `${times.length} timed: median ${median}, slowest ${most}`;
}

export async function timeTwoSkus(installation: Installation): Promise<Figures> {
  const runs = [];
  for (let serial = 0; serial < 21; serial++)
    runs.push(await time(() => repriceTwoSkus(installation, serial)));
  const times = runs.map((run) => run.milliseconds);
  const checked = await installation.check(runs.flatMap((run) => run.value));
  return { milliseconds: percentile(times, 0.5), checked, notes: [describeSpread(times)] };
}

/** Times `probe` again and again, with a pause between, for as long as the whole catalogue's job runs. */
async function duringRateJob(
  installation: Installation,
  { pause, fraction }: { pause: number; fraction: number },
  probe: (serial: number) => Promise<number[]>,
): Promise<Figures> {
  let isRunning = true;
  const started = await installation.changeRate();
  const job = time(() => installation.completion(started)).finally(() => {
    isRunning = false;
  });
  const runs: { value: number[]; milliseconds: number }[] = [];
  const probing = async (): Promise<void> => {
    do {
      runs.push(await time(() => probe(runs.length)));
      await delay(pause);
    } while (isRunning);
  };
  const [{ milliseconds }] = await Promise.all([job, probing()]);
  const times = runs.map((run) => run.milliseconds);
  return {
    milliseconds: percentile(times, fraction),
    checked: await installation.check(runs.flatMap((run) => run.value)),
    notes: [describeSpread(times), `The large job took ${formatDuration(milliseconds)} meanwhile`],
  };
}

export function timeTwoSkusDuringJob(installation: Installation): Promise<Figures> {
  return duringRateJob(installation, { pause: 250, fraction: 0.5 }, (serial) =>
    repriceTwoSkus(installation, 1000 + serial),
  );
}

export function timeReadsDuringJob(installation: Installation): Promise<Figures> {
  return duringRateJob(installation, { pause: 5, fraction: 0.99 }, async (serial) => {
    await installation.client.get(
      installation.pathOf(drawBelow(sizeOf(installation.catalogue), 113, serial)),
    );
    return [];
  });
}
