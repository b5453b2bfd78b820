import type { VNode } from 'preact';
import { formatCount } from '../format.js';

const SIDE = 32;
const PITCH = 16;
const GAP = 2;

/** By the character that the API gives each vBucket. */
const STATES: Record<string, { name: string; label: string }> = {
  d: { name: 'done', label: 'Done' },
  r: { name: 'running', label: 'Running' },
  '.': { name: 'waiting', label: 'Waiting' },
  f: { name: 'failed', label: 'Failed' },
  '-': { name: 'idle', label: 'Not in scope' },
};

export function VBucketMap({ vBuckets }: { vBuckets: string }): VNode {
  const cells = [...vBuckets];
  const legend = Object.entries(STATES)
    .map(([character, state]) => ({
      ...state,
      count: cells.filter((cell) => cell === character).length,
    }))
    .filter(({ count }) => count > 0);
  const size = SIDE * PITCH - GAP;
  return (
    <figure class="map">
      <svg viewBox={`0 0 ${size} ${size}`} role="img" aria-label="The state of each of the 1,024 vBuckets">
        {cells.map((cell, vBucket) => (
          <rect
            key={vBucket}
            class={STATES[cell].name}
            x={(vBucket % SIDE) * PITCH}
            y={Math.floor(vBucket / SIDE) * PITCH}
            width={PITCH - GAP}
            height={PITCH - GAP}
            // A failure differs in shape too, for those who do not see its colour.
            rx={cell === 'f' ? PITCH : 2.5}
          >
            <title>{`vBucket ${vBucket}: ${STATES[cell].label}`}</title>
          </rect>
        ))}
      </svg>
      <figcaption class="legend">
        {legend.map(({ name, label, count }) => (
          <span key={name}>
            <i class={name} />
            {label} <b>{formatCount(count)}</b>
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
