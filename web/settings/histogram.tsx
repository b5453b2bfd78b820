import type { VNode } from 'preact';
import type { HistogramBin } from '../../schemas/preview.js';
import { countOf, formatCompact, formatPercentChange } from '../format.js';
import { useWidth } from '../ui/use-width.js';

const HEIGHT = 150;
const TOP = 18;
const BASE = HEIGHT - 22;
const MARGIN = 18;
const LABEL_WIDTH = 40;

function describeBin({ from, to, count }: HistogramBin): string {
  const range = to === null ? 'or more' : `to ${formatPercentChange(to)}`;
  return `${formatPercentChange(from)} ${range}: ${countOf(count, 'price')}`;
}

/** The bins that have moves, with a few on each side, and always the line between falls and rises. */
function relevant(bins: HistogramBin[]): HistogramBin[] {
  const zero = bins.findIndex(({ from }) => from >= 0);
  const filled = bins.flatMap(({ count }, index) => (count > 0 ? [index] : []));
  return bins.slice(Math.max(0, Math.min(zero - 1, ...filled) - 1), Math.max(zero, ...filled) + 2);
}

export function Histogram({ bins: all }: { bins: HistogramBin[] }): VNode {
  const [element, width] = useWidth();
  const bins = relevant(all);
  const step = (width - 2 * MARGIN) / bins.length;
  const tallest = Math.max(1, ...bins.map(({ count }) => count));
  const zero = bins.findIndex(({ from }) => from >= 0);
  const labelEvery = Math.ceil(LABEL_WIDTH / step);
  const summary = bins.filter(({ count }) => count > 0).map(describeBin);

  return (
    <div ref={element} class="chart">
      <svg height={HEIGHT} role="img" aria-label={`Prices by size of change. ${summary.join('; ')}`}>
        {bins.map((bin, index) => {
          const x = MARGIN + index * step;
          const height = bin.count === 0 ? 0 : Math.max(2, ((BASE - TOP) * bin.count) / tallest);
          return (
            <g key={bin.from}>
              <rect
                class={bin.from < 0 ? 'fall' : 'rise'}
                x={x + 1.5}
                y={BASE - height}
                width={Math.max(1, step - 3)}
                height={height}
                rx={2}
              >
                <title>{describeBin(bin)}</title>
              </rect>
              {bin.count > 0 && (step > 28 || bin.count === tallest) && (
                <text class="value" x={x + step / 2} y={BASE - height - 5} text-anchor="middle">
                  {formatCompact(bin.count)}
                </text>
              )}
              {(index - zero) % labelEvery === 0 && (
                <text x={x} y={HEIGHT - 5} text-anchor="middle">
                  {formatPercentChange(bin.from)}
                </text>
              )}
            </g>
          );
        })}
        <path class="axis" d={`M0 ${BASE}H${width}M${MARGIN + zero * step} ${TOP}V${BASE + 4}`} />
      </svg>
    </div>
  );
}
