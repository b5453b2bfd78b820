import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { ImportResult } from '../../schemas/changes.js';
import type { FileInspection, ImportQuery } from '../../schemas/price.js';
import { useAction } from '../api/use-action.js';
import { useResource, useSettled } from '../api/use-resource.js';
import { write } from '../api/write.js';
import { Button } from '../ui/controls.js';
import { Card } from '../ui/page.js';
import { Empty, Failure, Loaded, Notice } from '../ui/states.js';
import { withQuery } from '../url.js';
import { ColumnMatcher, type Matches } from './column-matcher.js';
import { ImportOptions, NO_OPTIONS } from './import-options.js';
import { ImportOutcome } from './import-outcome.js';

const INSPECTED_BYTES = 256 * 1024;

/** The server's own wording names query options, so the usual gaps are put in the form's terms. */
function obstacleOf({ problem, headers, mapping }: FileInspection, options: ImportQuery): string | undefined {
  const hasChannel = Boolean(options.channel?.trim());
  if (options.replace && !hasChannel) return 'A full sync needs its channel.';
  if (problem === undefined || headers.length === 0) return problem;
  if (!mapping.sku) return 'Choose the column that holds the SKU.';
  if (problem.includes('holds the basePrice')) return 'Choose the column that holds the base price.';
  if (!mapping.channel && !hasChannel) return 'Enter a channel, or choose the column that holds it.';
  return problem;
}

export function FileImport({ file }: { file: File }): VNode {
  const [options, setOptions] = useState(NO_OPTIONS);
  const [chosen, setChosen] = useState<Matches>({});
  const [outcome, setOutcome] = useState<{ url: string; result: ImportResult }>();
  const action = useAction();

  const { replace, ...fileOptions } = options;
  const query = { ...fileOptions, map: Object.entries(chosen).map((match) => match.join(':')) };
  // A workbook is an archive, whose directory is at its end.
  const head = useMemo(() => (/\.xls.?$/i.test(file.name) ? file : file.slice(0, INSPECTED_BYTES)), [file]);
  const inspection = useResource<FileInspection>(useSettled(withQuery('/v1/prices/inspect', query), 200), {
    body: head,
  });
  const obstacle = inspection.data && obstacleOf(inspection.data, options);
  const isBlocked = action.busy || !inspection.data || obstacle !== undefined;

  const url = withQuery('/v1/prices', { ...query, replace });
  const send = (flags: ImportQuery): Promise<void> =>
    action.run(async () => {
      const result = await write<ImportResult>(withQuery(url, flags), { method: 'POST', body: file });
      if (result) setOutcome({ url, result });
    });

  return (
    <>
      {/* An outcome under other options would mislead, and overriding it would apply what was never shown. */}
      {outcome?.url === url && (
        <ImportOutcome
          result={outcome.result}
          busy={action.busy}
          onOverride={() => send({ confirm: true })}
        />
      )}
      <div class="columns wide-first">
        <Card
          title="Match the columns"
          aside={inspection.data?.shop && <small>A {inspection.data.shop} export</small>}
        >
          <Loaded resource={inspection}>
            {(data) =>
              data.headers.length > 0 ? (
                <ColumnMatcher inspection={data} chosen={chosen} onChange={setChosen} />
              ) : (
                <Empty title="No columns to match">
                  {data.problem ?? 'Each record of this file names its own fields.'}
                </Empty>
              )
            }
          </Loaded>
        </Card>
        <Card title="Options">
          <ImportOptions options={options} inspection={inspection.data} onChange={setOptions} />
          {obstacle && <Notice tone="warning">{obstacle}</Notice>}
          <Failure error={action.error} />
          {action.busy && <progress aria-label="Sending the file" />}
          <div class="actions">
            <Button kind="primary" writes disabled={isBlocked} onClick={() => send({})}>
              Import
            </Button>
            <Button writes disabled={isBlocked} onClick={() => send({ dryRun: true })}>
              Check first
            </Button>
          </div>
        </Card>
      </div>
    </>
  );
}
