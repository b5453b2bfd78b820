import type { ComponentChildren, VNode } from 'preact';
import type { Outcome, Preview, PreviewRequest, PriceMove } from '../../schemas/preview.js';
import { download } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { type Resource, useResource, useSettled } from '../api/use-resource.js';
import {
  countIfAny,
  countOf,
  formatCount,
  formatMoney,
  formatPercentChange,
  labelOf,
  NOTHING,
} from '../format.js';
import { PriceLink } from '../prices/price-link.js';
import { Button } from '../ui/controls.js';
import { Card, Values } from '../ui/page.js';
import { Empty, Failure, Loaded, Notice } from '../ui/states.js';
import { type Column, Table } from '../ui/table.js';
import { Histogram } from './histogram.js';

const MOVERS_SHOWN = 8;

/** Sampled, so that it answers as quickly for the whole catalogue as for one brand. */
export const PREVIEW_URL = '/v1/previews?sample=true';

export interface LivePreview extends Resource<Preview> {
  change: PreviewRequest | undefined;
}

/** Follows a form as it is filled in. It is `loading` until it shows this very `change`. */
export function usePreview(change: PreviewRequest | undefined): LivePreview {
  const body = useSettled(change, 400);
  const preview = useResource<Preview>(body && PREVIEW_URL, { body });
  if (change === undefined) return { ...preview, change, data: undefined, error: undefined, loading: false };
  return { ...preview, change, loading: preview.loading || body !== change };
}

function describeOutcome({ status, price, currency }: Outcome): string {
  return status === 'priced' ? formatMoney(price, currency) : labelOf(status);
}

export function PercentChange({ percent }: { percent: number | null }): VNode {
  if (percent === null) return <span>{NOTHING}</span>;
  return <span class={percent < 0 ? 'fall' : 'rise'}>{formatPercentChange(percent)}</span>;
}

const MOVE_COLUMNS: Column<PriceMove>[] = [
  { label: 'Price', cell: (move) => <PriceLink {...move} newTab /> },
  { label: 'Now', kind: 'number', cell: ({ before }) => describeOutcome(before) },
  { label: 'After', kind: 'number', cell: ({ after }) => describeOutcome(after) },
  { label: 'Change', kind: 'number', cell: PercentChange },
];

/** What the guard objects to comes first, since it may have no percent. Rises and falls take turns. */
function moversOf({ objections, largestRises, largestFalls }: Preview): PriceMove[] {
  const examples = objections.flatMap((objection) => objection.examples).slice(0, MOVERS_SHOWN / 2);
  const largest = Array.from({ length: MOVERS_SHOWN }, (_, rank) => [largestFalls[rank], largestRises[rank]]);
  const moves = [...examples, ...largest.flat().filter(Boolean)];
  const distinct = [...new Map(moves.map((move) => [`${move.channel}::${move.sku}`, move])).values()];
  const size = ({ percent }: PriceMove): number => Math.abs(percent ?? Number.MAX_VALUE);
  return distinct.slice(0, MOVERS_SHOWN).sort((one, other) => size(other) - size(one));
}

export function PreviewDetails({ preview }: { preview: Preview }): VNode {
  const { prices, sampled, histogram, warnings, objections } = preview;
  const movers = moversOf(preview);
  return (
    <>
      {objections.map(({ message }) => (
        <Notice key={message} tone="bad">
          {message}
        </Notice>
      ))}
      {warnings.slice(0, MOVERS_SHOWN).map(({ message }) => (
        <Notice key={message} tone="warning">
          {message}
        </Notice>
      ))}
      <p class="headline" role="status">
        <strong>{formatCount(prices.changed)}</strong> of{' '}
        {countOf(prices.checked, sampled ? 'sampled price' : 'price')} would change
        {sampled && <small class="below">The scope has {countOf(prices.total, 'price')} in all.</small>}
      </p>
      {prices.changed > 0 && (
        <Values
          as="figures"
          of={{
            Fall: formatCount(prices.fell),
            Rise: formatCount(prices.rose),
            'Reach a floor': countIfAny(prices.reachedFloor),
            'Go under cost': countIfAny(prices.underCost),
            'Lose their price': countIfAny(prices.lostPrice),
            'Gain a price': countIfAny(prices.gainedPrice),
            'Change currency': countIfAny(prices.changedCurrency),
          }}
        />
      )}
      {histogram.some(({ count }) => count > 0) && <Histogram bins={histogram} />}
      {movers.length > 0 && (
        <>
          <h3>Largest movers</h3>
          <Table label="Largest movers" columns={MOVE_COLUMNS} rows={movers} />
        </>
      )}
    </>
  );
}

/** `children` is shown while there is nothing to preview. */
export function PreviewCard({
  preview,
  children,
}: {
  preview: LivePreview;
  children: ComponentChildren;
}): VNode {
  const action = useAction();
  const downloadAll = (): Promise<void> =>
    download('/v1/previews?format=csv', 'changes.csv', { method: 'POST', body: preview.change });
  const isIdle = !preview.loading && !preview.data && !preview.error;
  return (
    <Card title="Preview" aside={preview.loading && <small>Working it out…</small>}>
      {isIdle ? (
        <Empty title="Nothing to preview yet">{children}</Empty>
      ) : (
        <Loaded resource={preview}>{(data) => <PreviewDetails preview={data} />}</Loaded>
      )}
      <Failure error={action.error} />
      {preview.data && preview.data.prices.changed > 0 && (
        <div class="actions">
          <Button disabled={action.busy || preview.loading} onClick={() => action.run(downloadAll)}>
            Download every change
          </Button>
        </div>
      )}
    </Card>
  );
}
