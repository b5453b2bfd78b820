import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ImportResult, RowError } from '../../schemas/changes.js';
import { isGuardMessage, withoutApiAdvice } from '../api/write.js';
import { countIfAny, countOf, formatCount } from '../format.js';
import { Button } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { Card, Values } from '../ui/page.js';
import { Notice } from '../ui/states.js';
import { type Column, LongTable } from '../ui/table.js';

export const ROW_ERROR_COLUMNS: Column<RowError>[] = [
  { label: 'Row', kind: 'narrow', cell: ({ row }) => formatCount(row) },
  { label: 'Reason', cell: ({ reason }) => withoutApiAdvice(reason) },
];

interface ImportOutcomeProps {
  result: ImportResult;
  busy: boolean;
  /** Sends the file again, past the guard. */
  onOverride: () => void;
}

export function ImportOutcome({ result, busy, onOverride }: ImportOutcomeProps): VNode {
  const { dryRun, accepted, rejected, errors } = result;
  const guarded = errors.filter(({ reason }) => isGuardMessage(reason));
  const isCut = rejected > errors.length;
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => element.current?.focus(), [result]);

  async function override(): Promise<void> {
    const body = (
      <>
        <p>The whole file is sent again with the guard off, so these rows are applied too.</p>
        <LongTable
          label="Rows that the guard stopped"
          columns={ROW_ERROR_COLUMNS}
          rows={guarded}
          pageSize={8}
        />
      </>
    );
    if (await ask({ title: 'Override the guard?', body, action: 'Import anyway' })) onOverride();
  }

  return (
    <div ref={element} tabIndex={-1}>
      <Card
        title={dryRun ? 'Checked: nothing was written' : accepted > 0 ? 'Imported' : 'Nothing was imported'}
        aside={!dryRun && accepted > 0 && <a href="#/prices">See the prices</a>}
      >
        <Values
          as="figures"
          of={{
            Accepted: formatCount(accepted),
            Rejected: formatCount(rejected),
            [dryRun ? 'Would be removed' : 'Removed']: countIfAny(result.removed),
            'Repeat an earlier row': countIfAny(result.repeatedKeys),
            'Older than stored': countIfAny(result.ignored),
            'Not prices': countIfAny(result.skippedRows),
          }}
        />
        {guarded.length > 0 && (
          <Notice tone="warning">
            <p>
              The guard stopped {isCut && 'at least '}
              {countOf(guarded.length, 'row')}, for a change so large that it may be a slip.
            </p>
            <Button writes disabled={busy} onClick={override}>
              Review and override
            </Button>
          </Notice>
        )}
        {errors.length > 0 && (
          <LongTable label="Rejected rows" columns={ROW_ERROR_COLUMNS} rows={errors} pageSize={20} />
        )}
        {isCut && <small>These are the first {countOf(errors.length, 'rejected row')}.</small>}
      </Card>
    </div>
  );
}
