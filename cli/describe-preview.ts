import type { HistogramBin, Preview, PriceMove } from '../schemas/preview.js';
import { countOf, fields, formatCount, table } from './output.js';

const BAR_WIDTH = 30;

function describeHistogram(histogram: readonly HistogramBin[]): string[] {
  const bins = histogram.filter(({ count }) => count > 0);
  const most = Math.max(...bins.map(({ count }) => count));
  return table(bins, {
    Move: ({ from, to }) => (to === null ? `over ${from}%` : `${from}% to ${to}%`),
    Prices: ({ count }) => count,
    Share: ({ count }) => '#'.repeat(Math.ceil((count / most) * BAR_WIDTH)),
  });
}

function describeMovers(heading: string, moves: readonly PriceMove[]): string[] {
  return table(moves, {
    [heading]: ({ channel, sku }) => `${channel}::${sku}`,
    Before: ({ before }) => `${before.price} ${before.currency}`,
    After: ({ after }) => `${after.price} ${after.currency}`,
    Move: ({ percent }) => (percent === null ? '' : `${percent}%`),
  });
}

export function describePreview(preview: Preview): string[] {
  const { sampled, prices, histogram, largestRises, largestFalls, warnings, objections } = preview;
  const sample = sampled ? `, in a sample from about ${formatCount(prices.total)}` : '';
  const sections = [
    [
      `${formatCount(prices.changed)} of ${countOf(prices.checked, 'price')} would change${sample}.`,
      ...fields({
        Rise: prices.rose || undefined,
        Fall: prices.fell || undefined,
        'Reach the floor': prices.reachedFloor || undefined,
        'Go under cost': prices.underCost || undefined,
        'Lose their price': prices.lostPrice || undefined,
        'Gain a price': prices.gainedPrice || undefined,
        'Change currency': prices.changedCurrency || undefined,
      }),
    ],
    prices.rose + prices.fell > 0 ? describeHistogram(histogram) : [],
    prices.rose > 0 ? describeMovers('Largest rises', largestRises) : [],
    prices.fell > 0 ? describeMovers('Largest falls', largestFalls) : [],
    warnings.map(({ message }) => `Warning: ${message}`),
    objections.map(({ message }) => `Needs --confirm: ${message}`),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, i) => (i === 0 ? lines : ['', ...lines]));
}
