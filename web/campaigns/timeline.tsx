import type { VNode } from 'preact';
import type { CampaignRun, CampaignSummary } from '../../schemas/campaign.js';
import { formatDay, formatInstant } from '../format.js';
import { useWidth } from '../ui/use-width.js';
import { path } from '../url.js';

/** As many as the API gives for one campaign. */
export const RUNS_SHOWN = 100;

const LABEL_WIDTH = 64;
const STEPS_IN_DAYS = [1, 2, 7, 14, 28, 56, 91, 182];

/** Local midnights, which are not always 24 hours apart. */
function midnightIn(days: number): number {
  const today = new Date();
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() + days).getTime();
}

function describeRun({ start, end }: CampaignRun): string {
  return `${formatInstant(start)} ${end === null ? 'onwards' : `to ${formatInstant(end)}`}`;
}

/** Each campaign's runs over the coming `days`, so that overlaps and gaps show. */
export function Timeline({ campaigns, days }: { campaigns: CampaignSummary[]; days: number }): VNode {
  const [element, width] = useWidth();
  const [from, to] = [midnightIn(0), midnightIn(days)];
  const x = (time: number): number => Math.min(Math.max((time - from) / (to - from), 0), 1) * width;
  const step = STEPS_IN_DAYS.find((candidate) => (candidate / days) * width >= LABEL_WIDTH) ?? days;
  const ticks = Array.from({ length: Math.ceil(days / step) }, (_, index) => midnightIn(index * step));
  const grid = ticks.map((tick) => `M${x(tick)} 0v100`).join('');

  return (
    <div class="timeline chart">
      <span />
      <div ref={element} aria-hidden="true">
        <svg height={24} aria-hidden="true">
          {ticks
            .filter((tick) => x(tick) + LABEL_WIDTH * 0.7 < width)
            .map((tick) => (
              <text key={tick} x={x(tick) + 4} y={14}>
                {tick === from ? 'Today' : formatDay(tick)}
              </text>
            ))}
          <path class="grid" d={grid} />
        </svg>
      </div>
      {campaigns.map(({ id, name, status, runs = [] }) => {
        const shown = runs.filter(({ start }) => Date.parse(start) < to);
        const cutAt = shown.length === RUNS_SHOWN ? shown.at(-1)?.end : undefined;
        return [
          <a key={`name ${id}`} href={path`#/campaigns/${id}`} dir="auto" title={name}>
            {name}
          </a>,
          <svg key={id} height={38} role="img" aria-label={runs.slice(0, 3).map(describeRun).join('; ')}>
            <path class="grid" d={grid} />
            {shown.map((run, index) => {
              const left = x(Date.parse(run.start));
              const length = Math.max(3, x(run.end === null ? to : Date.parse(run.end)) - left);
              const state = status === 'active' && index === 0 ? 'active' : 'scheduled';
              return (
                <rect key={run.start} class={state} x={left} y={10} width={length} height={18} rx={4}>
                  <title>{describeRun(run)}</title>
                </rect>
              );
            })}
            {cutAt && (
              <path class="repeats" d={`M${x(Date.parse(cutAt))} 19H${width}`}>
                <title>Later runs are not drawn</title>
              </path>
            )}
            {shown.length === 0 && runs.length > 0 && (
              <text x={width - 6} y={23} text-anchor="end">
                {formatDay(Date.parse(runs[0].start))} →
              </text>
            )}
            <path class="now" d={`M${x(Date.now())} 0v100`} />
          </svg>,
        ];
      })}
    </div>
  );
}
