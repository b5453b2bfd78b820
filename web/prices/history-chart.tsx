import type { VNode } from 'preact';
import type { HistoryEntry } from '../../schemas/history.js';
import { DAY_MS, formatDay, formatInstant, formatMoney, formatTime } from '../format.js';
import { useWidth } from '../ui/use-width.js';

const HEIGHT = 190;
const TOP = 12;
const BASE = HEIGHT - 26;
const AXIS = new Intl.NumberFormat('en', { maximumFractionDigits: 3 });

/** Round values that cover the range, with a little room above and below. */
function ticksFor(least: number, most: number): number[] {
  const room = (most - least || most || 1) / 10;
  const rough = (most - least + 2 * room) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const first = Math.max(0, Math.floor((least - room) / step));
  return Array.from(
    { length: Math.ceil((most + room) / step) - first + 1 },
    (_, index) => (first + index) * step,
  );
}

/** A step chart in one currency. It has a gap wherever there was no price in that currency. */
export function HistoryChart({ entries, currency }: { entries: HistoryEntry[]; currency: string }): VNode {
  const [element, width] = useWidth();
  const times = entries.flatMap(({ from }) => (from === null ? [] : [Date.parse(from)]));
  const [oldest, newest] = [Math.min(...times, Date.now()), Math.max(...times, 0)];
  // The present price, and one from before the kept history, each get some width however short they are.
  const room = Math.max((newest - oldest) / 8, 1000);
  const end = Math.max(Date.now(), newest + room);
  const start = entries.at(-1)?.from === null ? oldest - room : oldest;

  const drawn = entries.filter((entry) => entry.price !== null && entry.currency === currency).reverse();
  const amounts = drawn.map(({ price }) => Number(price));
  const ticks = ticksFor(Math.min(...amounts), Math.max(...amounts));
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  const left = 14 + 7 * Math.max(...ticks.map((tick) => AXIS.format(tick).length));
  const x = (time: number): number => left + ((width - left - 4) * (time - start)) / (end - start);
  const y = (amount: number): number => BASE - ((BASE - TOP) * (amount - low)) / (high - low);

  const spans = drawn.map(({ from, until, price }, index) => ({
    from: x(from === null ? start : Date.parse(from)),
    until: x(until === null ? end : Date.parse(until)),
    level: y(amounts[index]),
    joins: index > 0 && drawn[index - 1].until === from,
    label: `${formatMoney(price, currency)}${from === null ? '' : ` from ${formatInstant(from)}`}`,
  }));
  const line = spans.map(({ from, until, level, joins }) => `${joins ? 'L' : 'M'}${from} ${level}H${until}`);
  const area = spans.map(({ from, until, level }) => `M${from} ${BASE}V${level}H${until}V${BASE}z`);
  const formatTick = end - start > 2 * DAY_MS ? formatDay : formatTime;

  return (
    <div ref={element} class="chart">
      <svg height={HEIGHT} role="img" aria-label={`The price over time, in ${currency}`}>
        {ticks.map((tick) => (
          <g key={tick}>
            <path class="grid" d={`M${left} ${y(tick)}H${width}`} />
            <text x={left - 8} y={y(tick) + 4} text-anchor="end">
              {AXIS.format(tick)}
            </text>
          </g>
        ))}
        {(['start', 'middle', 'end'] as const).map((anchor, index) => {
          const time = start + ((end - start) * index) / 2;
          return (
            <text key={anchor} x={x(time)} y={HEIGHT - 6} text-anchor={anchor}>
              {anchor === 'end' ? 'Now' : formatTick(time)}
            </text>
          );
        })}
        <path class="area" d={area.join('')} />
        <path class="line" d={line.join('')} />
        {spans.map(({ from, level, label }, index) => (
          <circle key={index} cx={from} cy={level} r={3.5}>
            <title>{label}</title>
          </circle>
        ))}
      </svg>
    </div>
  );
}
