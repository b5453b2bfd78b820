import { deepStrictEqual, ok } from 'node:assert';
import { rm } from 'node:fs/promises';
import type { Query } from '../../cli/client.js';
import { BRANDS, catalogueOf, priceAt, sizeOf } from '../../cli/demo/catalogue.js';
import { drawBelow } from '../../cli/demo/random.js';
import { formatBytes, formatDuration } from '../../cli/output.js';
import type { List } from '../../schemas/api.js';
import type { Verification } from '../../schemas/maintenance.js';
import type { Preview } from '../../schemas/preview.js';
import type { Price } from '../../schemas/price.js';
import type { Scope } from '../../schemas/scope.js';
import { type Bench, type Embedded, type Group, startEmbedded } from '../bench.js';
import type { Figures } from '../installation.js';
import { medianTime, time } from '../usage.js';

const RUNS = 11;

type Timer = (installation: Embedded, bench: Bench) => Promise<Figures>;

async function timeStartUp(installation: Embedded): Promise<Figures> {
  await installation.servers.stop();
  const { value: price, milliseconds } = await time(async () => {
    installation.servers = await startEmbedded(installation.servers.data);
    return installation.client.get<Price>(installation.pathOf(0));
  });
  installation.expected.check(0, price);
  return { milliseconds, checked: 1 };
}

async function timeCommand(installation: Embedded): Promise<Figures> {
  const { channel, sku } = priceAt(installation.catalogue, 0);
  const milliseconds = await medianTime(3, async () => {
    installation.expected.check(0, (await installation.timeCommand<Price>('price', channel, sku)).reply);
  });
  return { milliseconds, checked: 1 };
}

function previewOf(scope: Scope): Timer {
  return async (installation) => {
    const settings = [{ type: 'discount', scope, percent: '10', stack: true }];
    const { value, usage } = await installation.measure(() =>
      installation.client.post<Preview>('/v1/previews', { settings }),
    );
    ok(value.prices.changed > 0, 'The preview found no change');
    return { ...usage, count: value.prices.total };
  };
}

/** Another price at each run, so that no cache answers. */
function detailOf(route: string): Timer {
  return async (installation) => ({
    milliseconds: await medianTime(RUNS, (run) =>
      installation.client.get(
        `${installation.pathOf(drawBelow(sizeOf(installation.catalogue), 160, run))}/${route}`,
      ),
    ),
  });
}

function listOf(route: string, query?: Query): Timer {
  return async ({ client }) => {
    const read = async (): Promise<void> =>
      ok((await client.get<List<unknown>>(route, query)).items.length > 0, `${route} is empty`);
    const first = await time(read);
    return {
      milliseconds: await medianTime(5, read),
      notes: [`The first took ${formatDuration(first.milliseconds)}`],
    };
  };
}

async function timeVerify(installation: Embedded): Promise<Figures> {
  const { reply, usage } = await installation.timeCommand<Verification>('verify');
  deepStrictEqual([reply.prices, reply.findings], [sizeOf(installation.catalogue), []]);
  return { ...usage, count: reply.prices };
}

async function timeBackup(installation: Embedded, bench: Bench): Promise<Figures> {
  const file = bench.newPath('backup');
  const { reply, usage } = await installation.timeCommand<{ bytes: number }>('backup', file);
  await rm(file);
  return { ...usage, count: sizeOf(installation.catalogue), notes: [`${formatBytes(reply.bytes)} written`] };
}

async function timeConsole({ client }: Embedded): Promise<Figures> {
  const { launchChromium } = await import('../../test/support/chromium.js');
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const { milliseconds } = await time(async () => {
      await page.goto(client.url, { waitUntil: 'commit' });
      await page.getByRole('table', { name: 'Recent jobs' }).waitFor({ timeout: 120_000 });
      await page.getByRole('table', { name: 'Channels' }).waitFor({ timeout: 120_000 });
    });
    const paint = await page.waitForFunction(
      "performance.getEntriesByName('first-contentful-paint')[0]?.startTime",
    );
    return {
      milliseconds: Number(await paint.jsonValue()),
      notes: [`Its jobs and channels were shown after ${formatDuration(milliseconds)}`],
    };
  } finally {
    await browser.close();
  }
}

const ROWS: Record<string, [work: string, timer: Timer]> = {
  'start-up': ['reprice serve, until it has answered for a price', timeStartUp],
  command: ['reprice price against a running server', timeCommand],
  explain: ["one price's explanation, median", detailOf('explain')],
  history: ["one price's history, median", detailOf('history')],
  'list-prices': ['the first page of prices, median', listOf('/v1/prices')],
  'list-brand': ["the first page of a brand's prices, median", listOf('/v1/prices', { brand: BRANDS[0] })],
  'list-channels': ['the channels with their counts, median', listOf('/v1/channels')],
  'list-settings': ['the first page of settings, median', listOf('/v1/price-settings')],
  'list-jobs': ['the first page of jobs, median', listOf('/v1/jobs')],
  console: ["the console's first paint, with an empty cache", timeConsole],
  'preview-brand': ['a preview of a discount on the largest brand', previewOf({ brand: BRANDS[0] })],
  'preview-all': ['a preview of a discount on every price', previewOf({})],
  verify: ['reprice verify', timeVerify],
  backup: ['reprice backup to a file', timeBackup],
};

export const WIDE_ROWS: string[] = Object.keys(ROWS);

/** Everything else that a user waits for. */
export async function runWideRows(bench: Bench, installation: Embedded, suffix = ''): Promise<void> {
  for (const [name, [work, timer]] of Object.entries(ROWS))
    await bench.row(name + suffix, work, () => timer(installation, bench));
}

/** The same rows on 1,000 prices, to show what grows with the catalogue and what does not. */
export const thousandPrices: Group = {
  name: '1k',
  rows: WIDE_ROWS.map((name) => `${name}-1k`),
  run: (bench) =>
    bench.withEmbedded(catalogueOf(1000), (installation) => runWideRows(bench, installation, '-1k')),
};
