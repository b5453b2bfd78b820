import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Preview } from '../../schemas/preview.js';
import type { Setting } from '../../schemas/setting.js';
import { request } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { useResource } from '../api/use-resource.js';
import { writeAndFollow } from '../api/write.js';
import type { Route } from '../router.js';
import { Button, Form } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { FormFooter } from '../ui/form-footer.js';
import { Card, Page } from '../ui/page.js';
import { Failure, Loaded, Notice } from '../ui/states.js';
import { path } from '../url.js';
import { PREVIEW_URL, PreviewCard, PreviewDetails, usePreview } from './preview.js';
import { KEYS } from './scope-summary.js';
import { SettingFields } from './setting-fields.js';
import { BLANK_FORM, draftOf, formOf, type SettingForm } from './setting-form.js';
import { titleOf } from './setting-parts.js';

const PARENT = { href: '#/settings', label: 'Settings' };
const SETTINGS_URL = '/v1/price-settings';

function Editor({ initial, id }: { initial: SettingForm; id?: number }): VNode {
  const [form, setForm] = useState(initial);
  const action = useAction();
  const isUntouched = id !== undefined && form === initial;
  const draft = useMemo(() => (isUntouched ? undefined : draftOf(form)), [form, isUntouched]);
  const preview = usePreview(useMemo(() => draft && { settings: [{ ...draft, id }] }, [draft, id]));
  const apply = (): Promise<void> =>
    id === undefined
      ? writeAndFollow(SETTINGS_URL, { method: 'POST', body: draft })
      : writeAndFollow(`${SETTINGS_URL}/${id}`, { method: 'PUT', body: draft });

  return (
    <div class="columns">
      <Card title="Setting">
        <Form deliberate onSubmit={() => action.run(apply)}>
          <SettingFields form={form} onChange={setForm} />
          {/* Nothing is applied before its preview has been shown. */}
          <FormFooter
            action={action}
            label="Apply"
            disabled={isUntouched || preview.loading}
            cancel={PARENT.href}
          />
        </Form>
      </Card>
      <PreviewCard preview={preview}>
        {isUntouched ? 'Change a field' : 'Fill in the setting'} to see which prices would move. Nothing
        changes until you apply it.
      </PreviewCard>
    </div>
  );
}

async function remove(id: number): Promise<void> {
  const preview = await request<Preview>(PREVIEW_URL, { method: 'POST', body: { remove: [id] } });
  const body = <PreviewDetails preview={preview} />;
  if (await ask({ title: 'Remove this setting?', body, action: 'Remove' })) {
    await writeAndFollow(`${SETTINGS_URL}/${id}`, { method: 'DELETE' });
  }
}

function StoredSetting({ id }: { id: string }): VNode {
  const resource = useResource<Setting>(SETTINGS_URL + path`/${id}`);
  const action = useAction();
  const setting = resource.data;
  const initial = useMemo(() => (setting ? formOf(setting) : BLANK_FORM), [setting]);
  const removal = setting && setting.campaign === undefined && (
    <Button kind="danger" writes disabled={action.busy} onClick={() => action.run(() => remove(setting.id))}>
      Remove
    </Button>
  );
  return (
    <Page title={setting ? titleOf(setting) : `Setting ${id}`} parent={PARENT} actions={removal}>
      <Failure error={action.error} />
      <Loaded resource={resource}>
        {({ id, campaign }) =>
          campaign === undefined ? (
            <Editor initial={initial} id={id} />
          ) : (
            <Notice tone="neutral">
              <p>This setting is part of a campaign, and is edited there.</p>
              <a href={path`#/campaigns/${campaign}`}>Open the campaign</a>
            </Notice>
          )
        }
      </Loaded>
    </Page>
  );
}

/** The query of `#/settings/new` gives the scope to start from. */
export function SettingPage({ id, query }: { id: string } & Pick<Route, 'query'>): VNode {
  if (id !== 'new') return <StoredSetting id={id} />;
  const scope = Object.fromEntries(KEYS.filter((key) => query[key]).map((key) => [key, query[key]]));
  return (
    <Page title="Add a setting" parent={PARENT}>
      <Editor initial={{ ...BLANK_FORM, scope }} />
    </Page>
  );
}
