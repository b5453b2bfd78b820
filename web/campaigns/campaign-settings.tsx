import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SettingDraft } from '../../schemas/setting.js';
import { describeEffect } from '../../src/pricing/describe.js';
import { ScopeSummary } from '../settings/scope-summary.js';
import { SettingFields } from '../settings/setting-fields.js';
import { BLANK_FORM, draftOf, formOf, type SettingForm } from '../settings/setting-form.js';
import { Button, Form } from '../ui/controls.js';
import { Dialog } from '../ui/dialog.js';
import { LongTable } from '../ui/table.js';

interface SettingDialogProps {
  setting: SettingDraft | undefined;
  onDone: (setting: SettingDraft) => void;
  onClose: () => void;
}

export function SettingDialog({ setting, onDone, onClose }: SettingDialogProps): VNode {
  const [form, setForm] = useState<SettingForm>(setting ? formOf(setting) : BLANK_FORM);
  function submit(): void {
    const draft = draftOf(form);
    if (draft) onDone(draft);
  }
  return (
    <Dialog
      title={setting ? "Edit the campaign's setting" : 'Add a setting to the campaign'}
      onClose={onClose}
    >
      <Form onSubmit={submit}>
        <SettingFields form={form} onChange={setForm} />
        <div class="actions end">
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="primary">Done</Button>
        </div>
      </Form>
    </Dialog>
  );
}

interface CampaignSettingsProps {
  settings: SettingDraft[];
  /** An index past the end adds a setting. */
  onEdit: (index: number) => void;
  onRemove: (index: number) => void;
}

export function CampaignSettings({ settings, onEdit, onRemove }: CampaignSettingsProps): VNode {
  const describe = (index: number): VNode => (
    <>
      {describeEffect(settings[index])}
      <div>
        <ScopeSummary scope={settings[index].scope} />
      </div>
    </>
  );
  const buttons = (index: number): VNode => (
    <div class="actions end">
      <Button onClick={() => onEdit(index)}>Edit</Button>
      <Button onClick={() => onRemove(index)}>Remove</Button>
    </div>
  );
  return (
    <fieldset class="stack">
      <legend>Settings while it runs</legend>
      {settings.length > 0 && (
        <LongTable
          label="The campaign's settings"
          rows={[...settings.keys()]}
          pageSize={10}
          columns={[
            { label: 'Setting', cell: describe },
            { label: 'Actions', kind: 'number', cell: buttons },
          ]}
        />
      )}
      <div class="actions">
        <Button onClick={() => onEdit(settings.length)}>Add a setting</Button>
      </div>
    </fieldset>
  );
}
