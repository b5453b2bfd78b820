import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Campaign, CampaignReply } from '../../schemas/campaign.js';
import type { SettingDraft } from '../../schemas/setting.js';
import type { Call } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { useResource } from '../api/use-resource.js';
import { write } from '../api/write.js';
import { formatInstant } from '../format.js';
import { JOB_COLUMNS } from '../jobs/job-parts.js';
import { navigate } from '../router.js';
import { PreviewCard, usePreview } from '../settings/preview.js';
import { Button, Form, TextField } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { FormFooter } from '../ui/form-footer.js';
import { Card, Page } from '../ui/page.js';
import { Failure, Loaded } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { path } from '../url.js';
import { CampaignStatus } from './campaign-parts.js';
import { CampaignSettings, SettingDialog } from './campaign-settings.js';
import { ScheduleFields } from './schedule-fields.js';
import { BLANK_SCHEDULE, scheduleFormOf, scheduleOf } from './schedule-form.js';

const PARENT = { href: '#/campaigns', label: 'Campaigns' };

/** Opens the job where the change moves prices now, and otherwise the timeline. */
async function change(url: string, call: Call): Promise<void> {
  const reply = await write<CampaignReply>(url, call);
  if (reply) navigate(reply.job ? path`#/jobs/${reply.job.id}` : PARENT.href);
}

function Editor({ campaign }: { campaign?: Campaign }): VNode {
  const [name, setName] = useState(campaign?.name ?? '');
  const [initialSchedule] = useState(campaign ? scheduleFormOf(campaign) : BLANK_SCHEDULE);
  const [schedule, setSchedule] = useState(initialSchedule);
  const [settings, setSettings] = useState<SettingDraft[]>(campaign?.settings ?? []);
  const [editedIndex, setEditedIndex] = useState<number>();
  const action = useAction();
  const id = campaign?.id;
  const preview = usePreview(
    useMemo(() => (settings.length > 0 ? { campaign: { id, settings } } : undefined), [id, settings]),
  );

  function save(): Promise<void> {
    // The form has no seconds, so a schedule that was not touched goes back as it came.
    const { startsAt, endsAt, timeZone, repeat } =
      campaign && schedule === initialSchedule ? campaign : scheduleOf(schedule);
    const body = { name, startsAt, endsAt, timeZone, repeat, settings };
    return id === undefined
      ? change('/v1/campaigns', { method: 'POST', body })
      : change(path`/v1/campaigns/${id}`, { method: 'PUT', body });
  }

  return (
    <div class="columns">
      <Card title="Campaign">
        <Form deliberate onSubmit={() => action.run(save)}>
          <TextField label="Name" required value={name} onChange={setName} />
          <ScheduleFields form={schedule} onChange={setSchedule} />
          <CampaignSettings
            settings={settings}
            onEdit={setEditedIndex}
            onRemove={(index) => setSettings(settings.toSpliced(index, 1))}
          />
          <FormFooter
            action={action}
            label="Save the campaign"
            disabled={settings.length === 0}
            cancel={PARENT.href}
          />
        </Form>
      </Card>
      <PreviewCard preview={preview}>
        Add a setting to see what the campaign would do if it started now.
      </PreviewCard>
      {editedIndex !== undefined && (
        <SettingDialog
          setting={settings[editedIndex]}
          onClose={() => setEditedIndex(undefined)}
          onDone={(setting) => {
            setSettings(settings.toSpliced(editedIndex, 1, setting));
            setEditedIndex(undefined);
          }}
        />
      )}
    </div>
  );
}

async function remove({ id, status }: Campaign): Promise<void> {
  const effect = status === 'active' ? 'It is running, so its prices come off now.' : 'No price changes now.';
  if (await ask({ title: 'Delete this campaign?', body: <p>{effect}</p>, action: 'Delete' })) {
    await change(path`/v1/campaigns/${id}`, { method: 'DELETE' });
  }
}

function StoredCampaign({ id }: { id: string }): VNode {
  const resource = useResource<Campaign>(path`/v1/campaigns/${id}`);
  const action = useAction();
  const campaign = resource.data;
  const lead = campaign && (
    <>
      <CampaignStatus {...campaign} />
      {campaign.nextStart && ` · next starts ${formatInstant(campaign.nextStart)}`}
      {campaign.nextEnd && ` · next ends ${formatInstant(campaign.nextEnd)}`}
    </>
  );
  const removal = campaign && (
    <Button kind="danger" writes disabled={action.busy} onClick={() => action.run(() => remove(campaign))}>
      Delete
    </Button>
  );
  return (
    <Page title={campaign?.name ?? 'Campaign'} lead={lead} parent={PARENT} actions={removal}>
      <Failure error={action.error} />
      <Loaded resource={resource}>
        {(stored) => (
          <>
            <Editor campaign={stored} />
            {stored.jobs.length > 0 && (
              <Card title="Its jobs">
                <Table label="Its jobs" columns={JOB_COLUMNS} rows={stored.jobs.toReversed()} />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function CampaignPage({ id }: { id: string }): VNode {
  if (id !== 'new') return <StoredCampaign id={id} />;
  return (
    <Page title="Plan a campaign" parent={PARENT}>
      <Editor />
    </Page>
  );
}
