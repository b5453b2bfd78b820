import { BRANDS, catalogueOf } from '../../cli/demo/catalogue.js';
import { type Group, restart } from '../bench.js';
import { timeBulkChanges, timeSingleChanges } from './changes.js';
import { timeExport } from './export.js';
import {
  timeBrand,
  timeChannel,
  timeGuard,
  timeReadsDuringJob,
  timeTwoSkus,
  timeTwoSkusDuringJob,
} from './jobs.js';
import { runWideRows, WIDE_ROWS } from './wide.js';

export const embedded: Group = {
  name: 'embedded',
  rows: [
    'import',
    'rate',
    'guard',
    'channel',
    'brand',
    'typical-brand',
    'two-skus',
    'two-skus-busy',
    'read-busy',
    'export',
    'bulk-changes',
    'single-changes',
    ...WIDE_ROWS,
  ],
  run: (bench) =>
    bench.withEmbedded(catalogueOf(bench.options.prices), async (installation, imported) => {
      bench.record('import', 'reprice import of shuffled CSV', imported);
      await restart(installation);
      await bench.row('rate', 'an exchange rate that moves the whole catalogue', () =>
        installation.timeRateJob(),
      );
      await bench.row('guard', "the guard's sample of a rate change, which it refuses, median", () =>
        timeGuard(installation),
      );
      await bench.row('channel', 'a tax on one channel', () => timeChannel(installation));
      await bench.row('brand', 'a markup on the largest brand in all channels', () =>
        timeBrand(installation),
      );
      await bench.row('typical-brand', 'a markup on the median brand in all channels', () =>
        timeBrand(installation, BRANDS.length / 2),
      );
      await bench.row('two-skus', 'a markup on two SKUs in all channels, median', () =>
        timeTwoSkus(installation),
      );
      await bench.row('two-skus-busy', 'two SKUs while the rate job runs, median', () =>
        timeTwoSkusDuringJob(installation),
      );
      await bench.row('read-busy', 'reading one price while the rate job runs, p99', () =>
        timeReadsDuringJob(installation),
      );
      await bench.row('export', 'reprice export to a CSV file', () => timeExport(bench, installation));
      await bench.row('bulk-changes', 'random changes in one channel, 50,000 a request', () =>
        timeBulkChanges(installation),
      );
      await bench.row('single-changes', 'random changes, one a request, 64 clients', () =>
        timeSingleChanges(installation),
      );
      await runWideRows(bench, installation);
    }),
};

/** Import and export should run at one rate at any size, so a larger run repeats them at 7M. */
export const smallerFiles: Group = {
  name: 'files',
  rows: ['import-7m', 'export-7m'],
  run: (bench) =>
    bench.withEmbedded(catalogueOf(bench.upTo(7_000_000)), async (installation, imported) => {
      bench.record('import-7m', 'reprice import of shuffled CSV, up to 7M rows', imported);
      await bench.row('export-7m', 'reprice export to a CSV file, up to 7M rows', () =>
        timeExport(bench, installation),
      );
    }),
};
