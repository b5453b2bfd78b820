import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Setting } from '../../schemas/setting.js';
import { usePagedList, useSettled } from '../api/use-resource.js';
import { type Route, replaceRoute } from '../router.js';
import { Button, Select, TextField } from '../ui/controls.js';
import { Card, Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { ListTable } from '../ui/table.js';
import { type Query, withQuery } from '../url.js';
import { ImportSettings } from './import-settings.js';
import { TYPE_OPTIONS } from './setting-form.js';
import { DRAFT_COLUMNS, SettingLink } from './setting-parts.js';

function nameCell(setting: Setting): VNode {
  return (
    <>
      <SettingLink setting={setting} />
      {setting.campaign !== undefined && <small class="below">Part of a campaign</small>}
      {setting.set !== undefined && (
        <small class="below">
          In the set <bdi>{setting.set}</bdi>
        </small>
      )}
    </>
  );
}

export function SettingsPage({ query: { type = '', search = '' } }: Pick<Route, 'query'>): VNode {
  const url = withQuery('/v1/price-settings', { order: 'newest', type, search: search.trim() });
  const settings = usePagedList<Setting>(useSettled(url));
  const filter = (change: Query): void => replaceRoute(withQuery('#/settings', { type, search, ...change }));
  const [importing, setImporting] = useState(false);
  const actions = (
    <>
      <a class="button primary" href="#/settings/new">
        Add a setting
      </a>
      <Button writes onClick={() => setImporting(true)}>
        Import a file
      </Button>
    </>
  );
  return (
    <Page title="Settings" lead="The rules that turn base prices into what shoppers pay." actions={actions}>
      <Card>
        <search class="filters">
          <TextField
            label="Search"
            type="search"
            placeholder="Name, brand, SKU…"
            value={search}
            onChange={(text) => filter({ search: text })}
          />
          <Select<string>
            label="Type"
            value={type}
            options={[['', 'Any'], ...TYPE_OPTIONS]}
            onChange={(chosen) => filter({ type: chosen })}
          />
        </search>
        <ListTable<Setting>
          label="Settings"
          list={settings}
          columns={[{ label: 'Setting', cell: nameCell }, ...DRAFT_COLUMNS]}
          empty={
            type || search ? (
              <Empty title="No settings match" action={<a href="#/settings">Clear the filters</a>} />
            ) : (
              <Empty title="No settings yet">
                Until there is a markup, a tax or a discount, everything sells at its base price.
              </Empty>
            )
          }
        />
      </Card>
      {importing && <ImportSettings onClose={() => setImporting(false)} />}
    </Page>
  );
}
