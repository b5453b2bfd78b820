import { Readable } from 'node:stream';
import type { Job } from '../../schemas/job.js';
import type { Price } from '../../schemas/price.js';
import type { SettingInput } from '../../schemas/setting.js';
import { RepriceError } from '../../src/errors.js';
import { type Client, path } from '../client.js';
import { describeJob, followJob } from '../follow-job.js';
import { describeImport, importPrices } from '../import-prices.js';
import { CONTENT_TYPES } from '../input-file.js';
import { countOf, formatCount, formatDuration, table } from '../output.js';
import { withProgress } from '../progress.js';
import { type Catalogue, catalogueCsv, priceAt, sizeOf } from './catalogue.js';
import { settingsOf } from './catalogue-settings.js';

const SALE: SettingInput = {
  type: 'discount',
  scope: {},
  percent: '20',
  stack: true,
  name: '20% off everything',
};
const SHOWN_PRICES = 8;

export interface DemoResult {
  job: Job;
  milliseconds: number;
  before: Price[];
  after: Price[];
}

async function change(client: Client, route: string, body: unknown): Promise<Job> {
  const job = await followJob(client, (await client.post<{ job: Job }>(route, body)).job);
  if (job.status !== 'completed') throw new RepriceError('conflict', describeJob(job).join('\n'));
  return job;
}

async function load(client: Client, catalogue: Catalogue): Promise<void> {
  const reply = await withProgress('Importing', (progress) => {
    function* tracked(): Generator<string> {
      let rows = -1;
      for (const chunk of catalogueCsv(catalogue)) {
        for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', end + 1)) rows++;
        progress.update(rows / sizeOf(catalogue), countOf(rows, 'row'));
        yield chunk;
      }
    }
    return importPrices(client, { contentType: CONTENT_TYPES.csv, stream: Readable.from(tracked()) });
  });
  if (reply.rejected > 0) throw new RepriceError('invalid_file', describeImport(reply).join('\n'));
}

function readSome(client: Client, catalogue: Catalogue): Promise<Price[]> {
  const reads = Array.from({ length: SHOWN_PRICES }, (_, place) => {
    const { channel, sku } = priceAt(
      catalogue,
      Math.floor((place * (sizeOf(catalogue) + SHOWN_PRICES)) / SHOWN_PRICES) % sizeOf(catalogue),
    );
    return client.get<Price>(path`/v1/prices/${channel}/${sku}`);
  });
  return Promise.all(reads);
}

/** Loads the catalogue and starts a sale, all through the REST API. `say` gets the commentary. */
export async function runDemo(
  client: Client,
  catalogue: Catalogue,
  say: (...lines: string[]) => void,
): Promise<DemoResult> {
  const settings = settingsOf(catalogue);
  say(
    `Loading ${countOf(settings.length, 'setting')} and ${countOf(sizeOf(catalogue), 'price')} in ${catalogue.channels} channels`,
  );
  const loadingSince = performance.now();
  await change(client, '/v1/price-settings/batch', settings);
  await load(client, catalogue);
  say(`Loaded and priced in ${formatDuration(performance.now() - loadingSince)}`, '');

  const before = await readSome(client, catalogue);
  say(`POST /v1/price-settings ${JSON.stringify(SALE)}`);
  const repricingSince = performance.now();
  const job = await change(client, '/v1/price-settings', SALE);
  const milliseconds = performance.now() - repricingSince;
  return { job, milliseconds, before, after: await readSome(client, catalogue) };
}

export function describeDemo({ job, milliseconds, before, after }: DemoResult): string[] {
  const rate = formatCount((job.prices.total / milliseconds) * 1000);
  return [
    '',
    ...table([...after.keys()], {
      Channel: (row) => after[row].channel,
      SKU: (row) => after[row].sku,
      'Base price': (row) => `${after[row].basePrice} ${after[row].baseCurrency}`,
      Before: (row) => before[row].price,
      After: (row) => after[row].price,
      Currency: (row) => after[row].currency,
    }),
    '',
    `Repriced ${countOf(job.prices.total, 'price')} in ${formatDuration(milliseconds)} (${rate} a second), durably; ${formatCount(job.prices.changed)} changed`,
  ];
}
