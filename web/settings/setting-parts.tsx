import type { VNode } from 'preact';
import type { Setting, SettingDraft } from '../../schemas/setting.js';
import { describeEffect } from '../../src/pricing/describe.js';
import type { Column } from '../ui/table.js';
import { path } from '../url.js';
import { ScopeSummary } from './scope-summary.js';
import { TYPES } from './setting-form.js';

export function titleOf({ name, type, id }: Setting): string {
  return name ?? `${TYPES[type].label} ${id}`;
}

export function SettingLink({ setting }: { setting: Setting }): VNode {
  const { id, campaign } = setting;
  return (
    <a href={campaign === undefined ? `#/settings/${id}` : path`#/campaigns/${campaign}`}>
      <bdi>{titleOf(setting)}</bdi>
    </a>
  );
}

export const DRAFT_COLUMNS: Column<SettingDraft>[] = [
  { label: 'Effect', cell: describeEffect },
  { label: 'Applies to', cell: ({ scope }) => <ScopeSummary scope={scope} /> },
  { label: 'Priority', kind: 'number', cell: ({ priority }) => priority ?? 0 },
];
